// The planner on measured curves. Its rates are the warehouse's, at the speeds that it offers.

const BASES = { "own runs": "your runs", inferencex: "InferenceX" };

const curveSetup = ({ basis, curve }) => [
  curve.is_lower_bound && [" ", tag("lower bound", "warn")],
  curve.caveats.map((each) => [" ", tag(each, "warn")]),
  detail(
    joined(
      counted(curve.accelerators, "GPU"),
      curve.precision ?? "precision not stated",
      curve.software,
      BASES[basis],
      curve.measured_on ?? "undated",
    ),
  ),
];

const curveReplicas = ({ curve, replicas_needed, replicas_at_measured_point: measured }) =>
  curve && detail(
    `${counted(replicas_needed, "replica")} of ${number(curve.rate)}`,
    curve.is_estimate && [" ", tag("estimate"), ` ${number(measured)} at the measured point`],
  );

function curvePlanSection() {
  const needs = data.curve_needs;
  if (!needs.length) return null;
  const speeds = [...valuesOf(needs, "speed").map(String), ["any", "Any"]];
  const speed = chooser("own.speed", "Tokens/s per user, at least", speeds, "50");
  const atSpeed = where(needs, { speed: Number(speed.value) || null });
  const of = (rows, { model, scenario }) =>
    where(rows, { model, scenario, tpot_limit_ms: atSpeed[0].tpot_limit_ms });
  const workloads = new Map(atSpeed.map(({ model, scenario }) => [needKey({ model, scenario }), {
    ...{ model, scenario, unit: "Tokens/s", title: `${model}, ${scenario}` },
    options: of(data.curve_options, { model, scenario }),
  }]));
  const titles = [...workloads].map(([key, { title }]) => [key, title]);
  const which = chooser("own.need", "Model, and tokens in/out", titles);
  const isPublic = data.curve_options.some((row) => row.basis === "inferencex");
  const notes = (asked, options) => [
    note(
      about.wording.curves,
      options.some((row) => row.workloads.some((one) => one.curve.is_lower_bound)) &&
        ` ${about.wording.lower_bound}`,
    ),
    distinct(
      asked.flatMap((need) =>
        of(data.curve_advice, need).map((row) =>
          asked.length > 1 ? `${need.title}: ${row.note}` : row.note
        )
      ),
    ).map((text) => note(text)),
    note(
      command("plan --need MODEL:IN/OUT:THROUGHPUT"),
      " takes any lengths and speed, and prints the command that measures what is lacking.",
    ),
    isPublic && note(about.wording.inferencex),
  ];
  const shape = {
    ...{ id: "own-plan", prefix: "own.", label: "Output", mark: "", workloads, notes },
    first: workloads.get(which.value),
    common: isPublic ? { notice: about.wording.inferencex } : {},
    unusedPrices: data.unused_on_curves,
  };
  return section(
    "own-plan",
    "Size your workload on curves",
    `The median user gets this speed, and the first token within 10 s. ${about.wording.order}`,
    planner(shape, which, speed),
  );
}
