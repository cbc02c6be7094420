"""Work an explorer as a learner would, and give what it shows."""


def readout(explorer, preset="Reset", **values):
    explorer.buttons[preset].click()
    return (explorer.set(**values) if values else explorer).picture.readout


def at_each_end(explorer):
    explorer.buttons["Reset"].click()
    start = explorer.values
    for name, control in explorer.controls.items():
        for end in control.min, control.max:
            yield start | {name: end}, explorer.set(**start | {name: end}).picture.readout
