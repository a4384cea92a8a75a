"""The report's charts, as Vega-Lite. The page adds the chosen points and their height."""

from typing import Any

import altair as alt

from benchledger.report.model import Chart

INK = "#2b6cb0"
VERDICTS = {"fail": "#c53030", "warn": "#d69e2e", "pass (partial)": "#9ae6b4", "pass": "#2f855a"}


def spec(chart: Chart) -> dict[str, Any]:
    labels = alt.Axis(
        labelLimit=alt.ExprRef("min(containerSize()[0] * 0.5, 340)"),
        labelPadding=6,
        title=None,
        ticks=False,
        grid=not chart.is_bar,
    )
    scale = alt.Scale(zero=chart.is_bar or chart.reference is None)
    axis = alt.Axis(orient="top", grid=True, tickCount=5)
    if chart.colour == "verdict":  # counts of servers
        axis.labelExpr = "datum.value % 1 ? '' : format(datum.value, ',')"
    if chart.log_ticks:
        scale, axis.values = alt.Scale(type="symlog", constant=10), list(chart.log_ticks)
    base = (
        alt.Chart()
        .transform_filter(f"isValid(datum.{chart.field})")
        .encode(
            y=alt.Y("label:N", sort=None, axis=labels),
            x=alt.X(f"{chart.field}:Q", title=None, scale=scale, axis=axis),
            tooltip=["label:N", alt.Tooltip(f"{chart.field}:Q", title=chart.title, format=",.4~r")],
        )
    )
    colour: Any = alt.value(INK)
    if chart.colour:
        verdicts = alt.Scale(domain=list(VERDICTS), range=list(VERDICTS.values()))
        colours = verdicts if chart.colour == "verdict" else alt.Undefined
        colour = alt.Color(
            f"{chart.colour}:N", scale=colours, legend=alt.Legend(orient="top", title=None)
        )
    layers: list[Any] = []
    if chart.reference is not None:
        layers.append(
            alt.Chart()
            .mark_rule(color="#718096", strokeDash=[4, 3])
            .encode(x=alt.datum(chart.reference))
        )
    if chart.has_range:
        layers.append(
            base.mark_rule(color=INK, opacity=0.4, strokeWidth=3).encode(
                x=alt.X("low:Q", title=None), x2="high:Q"
            )
        )
    mark = base.mark_bar() if chart.is_bar else base.mark_circle(size=70, opacity=0.9)
    figure = alt.layer(*layers, mark.encode(color=colour), data=alt.NamedData("points")).properties(
        title=alt.Title(chart.title, anchor="start", fontSize=13, frame="bounds"),
        width="container",
        autosize=alt.AutoSizeParams(type="fit-x", contains="padding"),
    )
    figure = figure.configure_view(stroke=None).configure_axis(
        gridColor="#edf2f7", labelFontSize=11
    )
    return dict(figure.to_dict(validate=False))
