// The reader's own benchmarks and InferenceX's, which are never ranked with MLPerf or SAIB.

const MOST_POINTS = 40; // of one curve; a longer one shows its frontier

function load(run) {
  const parts = [
    run.concurrency && `${run.concurrency} at a time`,
    run.request_rate_per_s && `${number(run.request_rate_per_s)}/s`,
  ];
  return parts.filter(Boolean).join(", ") || counted(run.completed_requests, "request");
}

const costColumn = (points) =>
  points.some((row) => row.usd_per_million_tokens != null) &&
  amountColumn(
    "Per million tokens",
    "usd_per_million_tokens",
    "price_basis",
    dollars,
    (row) => detail(evidenceId(row.price_id), ` ${row.price_date}`),
  );

function pointColumns(points) {
  const latency = (label, name) =>
    numberColumn(label, `median_${name}_ms`, (run) => [
      number(run[`median_${name}_ms`]),
      run[`p99_${name}_ms`] != null && detail(`p99 ${number(run[`p99_${name}_ms`])}`),
    ]);
  return [
    nameColumn("Hardware and load", hardware, (run) => [
      hardware(run),
      run.caveats.map((each) => [" ", tag(each, "warn")]),
      detail(joined(load(run), run.hostname)),
    ]),
    figureColumn("Tokens/s", "output_tokens_per_second"),
    figureColumn("Per GPU", "output_tokens_per_second_per_accelerator", strongNumber),
    figureColumn("Per user", "tokens_per_second_per_user"),
    latency("Median TTFT, ms", "ttft"),
    latency("Median TPOT, ms", "tpot"),
    costColumn(points),
    sourceColumn((run) => evidenceId(run.run_id)),
  ];
}

function ownSeries(points) {
  return [...grouped(points, hardware)].map(([label, runs]) => {
    const drawn = runs.filter(
      (run) =>
        run.tokens_per_second_per_user != null &&
        (runs.length <= MOST_POINTS || run.is_on_frontier),
    );
    const point = (run) => ({
      x: run.tokens_per_second_per_user,
      y: run.output_tokens_per_second_per_accelerator,
      usd: run.usd_per_million_tokens,
      isApart: !run.is_on_frontier,
      isRinged: run.is_best,
    });
    return { label, points: drawn.map(point) };
  });
}

const publicLabel = (row) => `${row.accelerator}, ${row.precision} (InferenceX)`;
const publicSeries = (points) =>
  [...grouped(points, publicLabel)].map(([label, rows]) => ({
    label,
    points: rows.map((row) => ({
      x: row.tokens_per_s_per_user,
      y: row.output_tokens_per_s_per_gpu,
      usd: row.usd_per_million_tokens,
    })),
  }));

function curveCharts(title, own, shared) {
  // Looks are given out over all groups, so that a system keeps its own whichever is chosen.
  const looks = [...valuesOf(data.serving_points, hardware), ...valuesOf(shared, publicLabel)];
  const series = [...ownSeries(own), ...publicSeries(shared)].map(({ label, points }) => (
    { label, style: looks.indexOf(label), points: sortedBy(points, "x") }
  ));
  const costs = series.map(({ points, ...each }) => ({
    ...each,
    points: points.filter((point) => point.usd != null).map((point) => ({
      ...point,
      y: point.usd,
    })),
  }));
  const notes = [own.length && about.wording.own_runs, shared.length && about.wording.public];
  const frame = { title, xTitle: "Speed per user, tokens/s", notes: notes.filter(Boolean) };
  const isRented = [...own, ...shared].some((row) => row.price_basis === "market rent");
  const undrawn = own.length - ownSeries(own).flatMap((each) => each.points).length;
  return [
    curveChart({
      ...{ ...frame, series, id: "serving", yTitle: "Output tokens/s per GPU" },
      subtitle:
        "Up and to the right is better. Each mark is a measured run, and a ring marks the best point of a system of yours.",
    }),
    undrawn > 0 &&
    note(
      `Only in the table: ${
        counted(undrawn, "run")
      }, without a speed per user or below a long curve's frontier.`,
    ),
    curveChart({
      ...{ ...frame, series: costs, id: "serving-cost", yAxis: logAxis },
      subtitle:
        "Down and to the right is better. At the hourly price, for GPUs that are always busy.",
      yTitle: "Dollars per million output tokens",
      notes: [...frame.notes, ...(isRented ? [about.wording.rents] : [])],
    }),
    isRented && rentCredit(),
  ];
}

const publicTable = (rows) =>
  subsection("InferenceX's frontiers", {
    id: "public",
    title: "InferenceX's points",
    rows,
    first: 5,
    common: { notice: about.wording.inferencex },
    columns: [
      nameColumn("Hardware and setup", hardware, (row) => [
        hardware(row),
        detail(
          joined(row.precision, row.software, `${row.concurrency} at a time`, row.measured_on),
        ),
      ]),
      figureColumn("Per GPU", "output_tokens_per_s_per_gpu", strongNumber),
      figureColumn("Per user", "tokens_per_s_per_user"),
      figureColumn("Median TTFT, ms", "median_ttft_ms"),
      costColumn(rows),
      sourceColumn((row) => evidenceId(row.point_id)),
    ],
  }, note(about.wording.public));

/** A public workload stands beside each group of the reader's that it fits, or else by itself. */
function curves() {
  const { serving_points: own, public_points: shared } = data;
  const alone = shared.filter((row) => !row.group_ids.length);
  const works = [
    ...own.map((run) => ({ group_id: run.group_id, title: run.group_title })),
    ...alone.map(({ title }) => ({ group_id: title, title: `InferenceX: ${title}` })),
  ];
  if (!works.length) return null;
  const usual = commonest(own, "group_id");
  const group = groupChooser("serving.group", "Model and work", works, ([w]) => w.title, usual);
  const points = where(own, { group_id: group.value });
  const beside = shared.filter((row) => [row.title, ...row.group_ids].includes(group.value));
  return [
    controls(group),
    curveCharts(group.rows[0].title, points, beside),
    points.length > 0 && ownTables(points),
    publicTable(beside),
  ];
}

function ownTables(points) {
  const best = sortedBy(where(points, { is_best: true }), "rank");
  const prices = valuesOf(points, "price_source");
  return [
    html("h3", {}, "Best point of each system, at any latency"),
    table({
      id: "serving-best",
      title: "Best points",
      rows: best,
      columns: [rankColumn, ...pointColumns(points)],
    }),
    note(
      command("serving --max-ttft-ms N --max-tpot-ms N"),
      " gives the best within your limits.",
      prices.length > 0 && ` Prices are from: ${prices.join("; ")}.`,
    ),
    points.length > best.length && [
      html("h3", {}, "Every run"),
      table({
        id: "serving",
        title: "Serving runs",
        rows: points,
        first: 5,
        columns: pointColumns(points),
      }),
    ],
  ];
}

function servingSection() {
  const { serving_points: points, serving_findings: findings, unranked_runs: unranked } = data;
  const isOwn = points.length > 0 || unranked.length > 0;
  if (!isOwn && !data.public_points.length) return null;
  const reason = (run) => run.problem ?? `It has no label for: ${run.missing_labels.join(", ")}.`;
  const howToLabel = unranked.some((run) => run.problem == null) &&
    note(command("serving"), " prints the command that labels each.");
  return section(
    "serving",
    isOwn ? "Your own serving runs" : "Public serving curves",
    isOwn &&
      `${about.wording.own_runs} Runs are compared when they share model, precision and lengths.`,
    curves(),
    subsection("Findings", {
      id: "serving-findings",
      title: "Findings of serving runs",
      rows: findings,
      first: 5,
      columns: [
        nameColumn("Server", "server_name"),
        proseColumn("Finding", "severity", (row) => [badge(row.severity), " ", row.message]),
        proseColumn(
          "Observed",
          "observed",
          (row) => [row.observed, detail(`Expected: ${row.expected}`)],
        ),
        sourceColumn((row) => evidenceId(row.evidence_id)),
      ],
    }),
    subsection("Not ranked", {
      id: "unranked",
      title: "Serving runs that are not ranked",
      rows: unranked,
      first: 5,
      columns: [
        nameColumn("File", "file_name"),
        proseColumn("Why", reason),
        sourceColumn((run) => evidenceId(run.run_id)),
      ],
    }, howToLabel),
  );
}

function loadgenSection() {
  const rows = data.loadgen_runs;
  if (!rows.length) return null;
  const title = "Your own LoadGen runs";
  const remarks = (run) => [
    run.problem && [" ", tag(run.problem, "fail")],
    run.meets_limits === false && [" ", tag("misses a latency limit", "fail")],
  ];
  return section(
    "loadgen",
    title,
    [
      `${about.wording.unverified} `,
      command("loadgen"),
      " shows where each lies among published results.",
    ],
    table({
      id: "loadgen",
      title,
      rows,
      first: 5,
      common: { notice: about.wording.unverified },
      columns: [
        nameColumn("Host", "hostname", (run) => [run.hostname ?? "Host not stated", remarks(run)]),
        textColumn("Benchmark", benchmark, (run) => [
          run.model ?? "Model not stated",
          detail(run.scenario),
        ]),
        textColumn("Hardware", chipName, hardware),
        numberColumn("Result", "result_value", (run) => withUnit(run.result_value, run.unit)),
        sourceColumn((run) => evidenceId(run.run_id)),
      ],
    }),
  );
}
