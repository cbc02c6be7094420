"""The figures, explorers and exercises behind the notebooks: a module for each lesson."""
