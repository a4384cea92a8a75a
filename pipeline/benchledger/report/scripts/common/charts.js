// The two kinds of chart: one row for each name, and curves.

const CHART_ROWS = 15;
const rule = (kind, x1, x2, y1, y2) => svg("line", { class: kind, x1, x2, y1, y2 });

/**
 * Each row has a `label`, a `value` and its `text`; maybe a `tone`, a range from `low` to `high`,
 * or `parts` that stack. Rows are bars from zero, or with `isDots` dots. A bar beyond `cutAt` is
 * drawn broken, and the axis covers `leastSpan`, so that noise looks small. `keys` pairs each tone with its meaning.
 */
function rowChart({
  rows,
  isDots,
  isCounts,
  reference,
  leastSpan = [],
  cutAt = Infinity,
  suffix,
  axisTitle,
  keys = [],
  ...frame
}) {
  rows = rows.filter((row) => row.value != null);
  if (!rows.length) return null;
  return figure(frame, (width) => {
    const isNarrow = width < NARROW_PX;
    const figuresPx = Math.max(...rows.map((row) => textWidth(row.text, 600))) + 14;
    const longestPx = Math.max(...rows.map((row) => textWidth(row.label))) + 1;
    const labelsPx = isNarrow ? width - figuresPx : Math.min(longestPx, width * 0.42);
    const left = isNarrow ? 6 : labelsPx + figuresPx + 18;
    const right = width - 6;
    const values = rows.flatMap((row) => [Math.min(row.value, cutAt), row.low, row.high]);
    const anchors = [isDots ? reference : 0, ...leastSpan];
    const scale = axis(
      [...values, ...anchors].filter(isShown),
      left,
      right,
      isNarrow ? 3 : 6,
      isCounts,
    );
    const swatch = (tone) => (x, y) =>
      svg("rect", { class: `mark ${tone}`, x: x - 6, y: y - 6, width: 12, height: 12, rx: 2 });
    const key = legend(keys.map(([tone, label]) => [label, swatch(tone)]), width);

    const upright = (value, from, to, kind) =>
      rule(kind, scale.place(value), scale.place(value), from, to);
    const grid = (from, to) => [
      scale.ticks.map((tick) => upright(tick, from, to, "grid")),
      reference != null && upright(reference, from, to, "reference"),
    ];
    let top = key.height;
    const drawn = rows.map((row) => {
      const lines = wrapped(row.label, labelsPx);
      const textPx = lines.length * LINE_PX;
      const height = isNarrow ? textPx + 26 : textPx + 9;
      const middle = isNarrow ? top + textPx + 13 : top + height / 2;
      const [figureX, figureY] = isNarrow ? [width, top + 4] : [left - 18, middle - 8.5];
      const group = svg(
        "g",
        { class: "row" },
        isNarrow ? grid(middle - 8, middle + 8) : grid(top, top + height),
        textLines(lines, 0, top + 4, "label"),
        textLines([row.text], figureX, figureY, "strong", "end"),
        isDots
          ? dotMark(row, scale, middle)
          : barMark(row, scale, middle, cutAt, isNarrow ? 10 : 14),
      );
      top += height;
      return group;
    });
    const caption = wrapped(axisTitle, right - left);
    const nodes = [
      key.nodes,
      drawn,
      tickLabels(scale, top + 4, suffix),
      textLines(caption, (left + right) / 2, top + LINE_PX + 8, "quiet", "middle"),
    ];
    return { nodes, height: top + (caption.length + 1) * LINE_PX + 12 };
  });
}

function dotMark({ value, low, high, tone = "" }, { place, ticks }, y) {
  return [
    rule("guide", place(ticks[0]), place(ticks.at(-1)), y, y),
    low != null &&
    svg("rect", {
      class: `mark range ${tone}`,
      x: place(low),
      width: place(high) - place(low),
      y: y - 2,
      height: 4,
      rx: 2,
    }),
    svg("circle", { class: `mark ${tone}`, cx: place(value), cy: y, r: 5 }),
  ];
}

function barMark(row, { place, ticks }, y, cutAt, thickness) {
  const isCut = row.value > Math.max(cutAt, ticks.at(-1));
  let reached = 0;
  const bars = (row.parts ?? [row])
    .filter((part) => part.value)
    .map(({ value, tone = "" }) => {
      const ends = [place(reached), place(reached += isCut ? ticks.at(-1) : value)];
      const box = {
        x: Math.min(...ends),
        width: Math.max(Math.abs(ends[1] - ends[0]), 2),
        y: y - thickness / 2,
        height: thickness,
      };
      return svg("rect", { class: `mark ${tone}`, ...box, rx: 1.5 });
    });
  const end = place(reached);
  return [
    bars,
    isCut && svg("path", { class: "paper cut", d: `M${end - 22} ${y + 8}l6 -16h6l-6 16z` }),
  ];
}

const SHAPES = [
  "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0",
  "m-4.5 -4.5h9v9h-9z",
  "m0 -6l6 10.5h-12z",
  "m0 -6.5l6.5 6.5l-6.5 6.5l-6.5 -6.5z",
  "m0 6l6 -10.5h-12z",
];
const SERIES_COLOURS = 6;
const zeroAxis = (values, ...layout) => axis([0, ...values], ...layout);

/** Each series has a `label`, `points` with `x` and `y`, and a `style`: the number of its look. */
function curveChart(
  { series, xTitle, yTitle, xAxis = zeroAxis, yAxis = zeroAxis, marksEach, ...frame },
) {
  series = series.filter((each) => each.points.length);
  if (!series.length) return null;
  const points = series.flatMap((each) => each.points);
  const colour = (each) => `series-${each.style % SERIES_COLOURS}`;
  const symbol = (each) => (x, y) =>
    svg("path", {
      class: `mark ${colour(each)}`,
      d: `M${x} ${y}${SHAPES[each.style % SHAPES.length]}`,
    });
  return figure(frame, (width) => {
    const isNarrow = width < NARROW_PX;
    const key = legend(series.map((each) => [each.label, symbol(each)]), width);
    const [yCaption, xCaption] = [wrapped(yTitle, width), wrapped(xTitle, width)];
    const top = key.height + yCaption.length * LINE_PX + 16;
    const bottom = top + (isNarrow ? 240 : 320);
    const up = yAxis(distinct(points.map((point) => point.y)), bottom, top, 5);
    const { label = COMPACT.format } = up;
    const left = Math.max(...up.ticks.map((tick) => textWidth(label(tick)))) + 10;
    const along = xAxis(
      distinct(points.map((point) => point.x)),
      left,
      width - 8,
      isNarrow ? 4 : 8,
    );
    const curve = (each) => {
      const spots = each.points.map((point) => [along.place(point.x), up.place(point.y)]);
      const ringed = spots.filter((_, index) => each.points[index].isRinged);
      return svg(
        "g",
        { class: "curve" },
        svg("polyline", {
          class: `line ${colour(each)}`,
          points: spots.filter((_, index) => !each.points[index].isApart).join(" "),
        }),
        (xAxis === dayAxis && !marksEach ? spots.slice(-1) : spots).map(([x, y]) =>
          symbol(each)(x, y)
        ),
        ringed.map(([cx, cy]) => svg("circle", { class: `line ${colour(each)}`, cx, cy, r: 10 })),
      );
    };
    const nodes = [
      key.nodes,
      textLines(yCaption, 0, key.height, "quiet"),
      up.ticks.map((tick) => [
        rule("grid", left, width - 8, up.place(tick), up.place(tick)),
        textLines([label(tick)], left - 8, up.place(tick) - 9, "quiet", "end"),
      ]),
      tickLabels(along, bottom + 8),
      textLines(xCaption, width / 2, bottom + LINE_PX + 12, "quiet", "middle"),
      series.map(curve),
    ];
    return { nodes, height: bottom + (xCaption.length + 1) * LINE_PX + 16 };
  });
}
