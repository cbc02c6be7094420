from .baseline import LogitNormal as LogitNormal
from .decision.mcid import Difference as Difference
from .decision.mcid import HazardRatio as HazardRatio
from .decision.mcid import LogOddsRatio as LogOddsRatio
from .decision.mcid import OddsRatio as OddsRatio
from .decision.mcid import ProbitDifference as ProbitDifference
from .decision.mcid import RateRatio as RateRatio
from .decision.mcid import RiskDifference as RiskDifference
from .decision.mcid import RiskRatio as RiskRatio
from .decision.preta import against_average as against_average
from .decision.ranking import rank as rank
from .decision.ranking import rank_probabilities as rank_probabilities
from .decision.recommendation import Decision as Decision
from .decision.recommendation import recommend as recommend
from .display.plots.caterpillar import plot_decision as plot_decision
from .display.plots.forest import plot_forest as plot_forest
from .display.plots.network import plot_network as plot_network
from .display.plots.rankogram import plot_rankogram as plot_rankogram
from .effects import Effects as Effects
from .errors import InputError as InputError
from .evidence.datasets import load_table as load_table
from .evidence.datasets import load_trials as load_trials
from .evidence.reading import read_trials as read_trials
from .evidence.trials import Trials as Trials
from .synthesis.average_risk import average_risk as average_risk
from .synthesis.frequentist import frequentist_nma as frequentist_nma

__version__: str
