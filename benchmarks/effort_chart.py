"""Draw the README's chart from the files that `benchmarks.effort --csv` wrote.

python -m benchmarks.effort_chart docs/effort.png "Title=file.csv" ...
"""

import sys

import pandas as pd
from plotly.subplots import make_subplots

from ssal_core.evaluation.palette import LINE, NORMAL, QUESTION
from tests.browser.driver import chromium

LINES = {
    "ours": ("SSAL Labeler", {"color": NORMAL, "width": 3}),
    "peer": ("Peer", {"color": QUESTION, "dash": "dash"}),
    "by-hand": ("By hand", {"color": LINE, "dash": "dot"}),
}
MEASURES = {"point_f1": "Point F1", "event_f1": "Event F1"}
SIZE = {"width": 980, "height": 500}

if __name__ == "__main__":
    files = dict(each.split("=") for each in sys.argv[2:])
    figure = make_subplots(
        2, len(files), "all", "all", column_titles=list(files), vertical_spacing=0.06
    )
    for column, path in enumerate(files.values(), 1):
        table = pd.read_csv(path)
        for row, (measure, title) in enumerate(MEASURES.items(), 1):
            for labeler, (name, line) in LINES.items():
                own, first = table[table["labeler"] == labeler], row == column == 1
                looks = {"name": name, "line": line, "showlegend": first, "mode": "lines"}
                figure.add_scatter(x=own["work"], y=own[measure], row=row, col=column, **looks)
            figure.update_yaxes(title=title, row=row, col=1)
    figure.update_xaxes(tickformat=".0%").update_yaxes(range=[0, 1.02])
    figure.update_xaxes(title="Share of the work by hand", row=2)
    legend = {"orientation": "h", "y": 1.15, "x": 0.5, "xanchor": "center"}
    margin = {"l": 60, "r": 25, "t": 60, "b": 50}
    figure.update_layout(
        template="plotly_white", legend=legend, margin=margin, font_size=13, **SIZE
    )
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=1.5)
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".main-svg").first.screenshot(path=sys.argv[1])
