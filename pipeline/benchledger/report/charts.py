"""The report's charts, as Vega-Lite. The page adds the chosen points and their height."""

from typing import Any

import altair as alt

from benchledger.report.model import Chart

INK = "#2b6cb0"
VERDICTS = alt.Scale(domain=["pass", "warn", "fail"], range=["#2f855a", "#b7791f", "#c53030"])


def spec(chart: Chart) -> dict[str, Any]:
    labels = alt.Axis(labelLimit=alt.ExprRef("containerSize()[0] * 0.45"), title=None, ticks=False)
    scale = alt.Scale(zero=chart.is_bar or chart.reference is None)
    axis = alt.Axis(tickCount=5, tickMinStep=1 if chart.colour == "verdict" else alt.Undefined)
    if chart.log_ticks:
        scale, axis = alt.Scale(type="symlog", constant=10), alt.Axis(values=list(chart.log_ticks))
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
        colours = VERDICTS if chart.colour == "verdict" else alt.Undefined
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
    return dict(figure.configure_view(stroke=None).to_dict(validate=False))
