"""One palette for the app and the report: Okabe and Ito's, safe for colour-blind people.

Each meaning has a symbol too, so that colour is never the only cue.
"""

ANOMALOUS, NORMAL, MODEL, QUESTION = "#D55E00", "#3A95CF", "#CC79A7", "#E69F00"
HIT, LINE = "#009E73", "#7F8792"

# What can be drawn over a series: its name in a legend, its colour, its symbol, and if hatched.
MARKS = {
    "person_anomalous": ("Answered anomalous", ANOMALOUS, "triangle-down", False),
    "person_normal": ("Answered normal", NORMAL, "square", False),
    "simulated_anomalous": ("Simulated: anomalous", ANOMALOUS, "triangle-down-open", False),
    "simulated_normal": ("Simulated: normal", NORMAL, "square-open", False),
    "model": ("Model’s label", MODEL, "diamond", True),
    "outside": ("Your detector’s alarm", HIT, "triangle-up", False),
    "excluded": ("Bad data", LINE, "x", True),
    "hit": ("Hit", HIT, "circle", False),
    "miss": ("Miss", ANOMALOUS, "x", False),
    "false_alarm": ("False alarm", MODEL, "diamond-open", True),
    "anomaly": ("Anomalous, not flagged", LINE, "triangle-down-open", False),
    "gap": ("Gap in time", LINE, "line-ns-open", False),
}

# For curves that stand for runs or models; each also gets its own dash.
CURVES = (NORMAL, QUESTION, HIT, MODEL, ANOMALOUS, LINE)
