// A plan for the workloads and terms that the reader types.

const MOST_WORKLOADS = 6;
const unknown = () => html("span", { class: "quiet" }, "unknown");
const kilowatts = (watts) => `${TENTHS.format(watts / 1000)}\u00a0kW`;

/** A figure for the chips alone is a lower bound, and must never read as the system's. */
function amountColumn(label, name, basis, format, more = () => null) {
  const show = (row) =>
    row[name] == null ? unknown() : [
      row[basis].includes("chips only") && "≥\u00a0",
      format(row[name]),
      !["system", "market rent"].includes(row[basis]) && detail(row[basis]),
      more(row),
    ];
  return numberColumn(label, name, show);
}

/** Where a row's price is from. `prefix` tells the hourly price's columns. */
const priceSource = (row, prefix = "") =>
  row[`${prefix}price_id`] != null && [
    evidenceId(row[`${prefix}price_id`]),
    detail(
      row[`${prefix}price_basis`] === "market rent"
        ? row[`${prefix}price_source`].split(", by ")[0] // the credit stands once, below
        : `${row[`${prefix}price_source`]}, ${row[`${prefix}price_date`]}`,
    ),
  ];

function medianSources({ result_ids: ids }) {
  const sources = ids.map((id) => html("div", {}, resultSource(id)));
  if (ids.length <= 2) return sources;
  const summary = html("summary", {}, counted(ids.length, "result"));
  return html("details", { open: medium.isPrinting }, summary, sources);
}

const overTheLimit = (row) =>
  row.fits_power === false && [" ", tag("over the power limit", "fail")];

function planColumns(options, terms) {
  const remarks = (row) =>
    [
      [row.doubted_results, "doubted", "warn"],
      [row.renamed_results, "renamed", "warn"],
      [row.stricter_tier_results, "of a stricter tier"],
      [row.flagged_results, "left out: failed a check"],
      [row.doubted_left_out, "left out: doubted"],
    ].map(([count, text, tone]) => count > 0 && [" ", tag(`${count} ${text}`, tone)]);
  const each = (row, show, between = "/") => row.workloads.map(show).join(`\u00a0${between} `);
  const perUser = (row) =>
    row.workloads.some((one) => one.tokens_per_s_per_user) &&
    detail(`${each(row, (one) => number(one.tokens_per_s_per_user))} per user`);
  const power = amountColumn("Power", "power_w", "power_basis", kilowatts);
  return [
    nameColumn("System", "accelerator", (row) => [
      hardware(row),
      overTheLimit(row),
      row.is_rack_slice && [" ", tag("slice of a rack", "warn")],
      remarks(row),
      row.basis === "mlperf"
        ? detail(joined(row.releases.join(", "), ...row.precisions))
        : row.workloads.map(curveSetup),
    ]),
    numberColumn("Systems needed*", "systems_needed", (row) => [
      strongNumber(row.systems_needed),
      row.workloads.length > 1 && detail(each(row, (one) => number(one.systems_needed), "+")),
      row.workloads.map(curveReplicas),
      detail(`${each(row, (one) => `${WHOLE.format(one.headroom_pct)}%`)} to spare`),
    ]),
    ...wayColumns(options),
    { ...power, show: (row) => [power.show(row), mayNotFit(row, terms)] },
    numberColumn(
      "Speed of one*",
      (row) => row.workloads[0].median_perf,
      (
        row,
      ) => [each(row, (one) => number(one.median_perf)), perUser(row), row.workloads.map(ownRun)],
    ),
    sourceColumn((row) =>
      row.basis === "mlperf"
        ? [medianSources(row), detail(`${row.results_with_logs} with logs`)]
        : evidenceIds(row.workloads.flatMap((one) => one.curve.points.map((at) => at.point_id)))
    ),
  ];
}

const mayNotFit = (row, terms) =>
  terms.max_power_w && row.fits_power == null && [" ", tag("may not fit")];

function ownRun({ own_run: run, systems_at_own_run: systems }) {
  if (!run) return null;
  const [taken, made] = [run.input_tokens, run.output_tokens].map(number);
  return detail(
    tag(`your own run: ${number(run.perf)}, so ${number(systems)} needed`, "warn"),
    ` ${taken} tokens in, ${made} out, ${number(run.tokens_per_s_per_user)} per user `,
    evidenceId(run.run_id),
  );
}

/** A column for each way that some option has. The cheapest of a row is bold. */
function wayColumns(options) {
  const breakEven = (row) => {
    if (row.break_even_month != null) {
      return detail(`beats any rent from month ${row.break_even_month}`);
    }
    return row.cost_to_own_usd != null && row.cheapest_rent_usd != null &&
      detail("never beats renting");
  };
  const column = (way, past, more) => {
    const offer = (row) => row.ways.find((each) => each.way === way);
    const bound = (row) =>
      way === "own" && row.price_usd != null
        ? [`≥\u00a0${dollars(row.price_usd)}`, detail("chips only ", evidenceId(row.price_id))]
        : null;
    const perMillion = (usd) => usd != null && detail(`${dollars(usd)} per million tokens`);
    const show = (row) =>
      offer(row)
        ? [
          html(row.way === way ? "strong" : "span", {}, dollars(offer(row).cost_usd)),
          offer(row).lacks_electricity && detail("plus electricity"),
          row.way === way && perMillion(row[`usd_per_million_tokens_${past}`]),
          more(row),
        ]
        : (bound(row) ?? UNKNOWN);
    const isKnown = options.some((row) => offer(row) || bound(row));
    return isKnown && numberColumn(`To ${way}*`, (row) => offer(row)?.cost_usd, show);
  };
  const rentSource = (row) =>
    detail(
      `${dollars(row.system_price_usd_per_hour)} an hour `,
      row.hourly_price_basis === "chips only" && "for the chips only ",
      priceSource(row, "hourly_"),
    );
  return [
    column("own", "owned", (row) => [breakEven(row), detail(evidenceId(row.price_id))]),
    column("lease", "leased", (row) => detail(evidenceId(row.lease_price_id))),
    column("rent", "rented", rentSource),
  ];
}

/** In dollars, and as it was quoted. */
function offered(quote) {
  const money = (usd, words = "") => {
    if (usd == null) return null;
    const given = dollars(usd / quote.usd_per_unit).replace("$", `${quote.currency} `);
    const converted = quote.currency === "USD" ? "" : ` (${given} at ${quote.usd_per_unit})`;
    return dollars(usd) + converted + words;
  };
  const power = quote.includes_power ? "included" : "on top";
  const bases = { share: "as a share of a quote for several", "chips only": "for the chips only" };
  return [
    money(quote.price_usd),
    money(quote.price_usd_per_hour, " an hour"),
    money(quote.down_payment_usd, " down"),
    money(quote.price_usd_per_month, ` a month for ${quote.term_months} months, power ${power}`),
    quote.lot_accelerators
      ? `as a share of a rack of ${quote.lot_accelerators}, which is paid for whole`
      : bases[quote.price_basis],
  ]
    .filter(Boolean)
    .join(", ");
}

function quoteTable(id, options) {
  const servers = [...grouped(options, hardware).values()].map(([first]) => first);
  const rows = servers.flatMap(({ accelerator, total_accelerators, ...option }) =>
    where(data.hardware_quotes, { accelerator, total_accelerators }).map((quote) => ({
      ...quote,
      fits_power: option.fits_power,
      is_used: [option.price_id, option.lease_price_id, option.hourly_price_id].includes(
        quote.price_id,
      ),
    }))
  );
  return subsection("Current quotes, for one system", {
    id,
    title: "Quotes",
    rows,
    first: 10,
    columns: [
      nameColumn("System", "accelerator", (row) => [
        hardware(row),
        row.is_used && [" ", tag("used")],
        overTheLimit(row),
        detail(joined(row.organization, row.platform)),
      ]),
      proseColumn("Price", "price_usd", offered),
      proseColumn("From", "source"),
      textColumn("Date", "price_date", (row) => row.price_date.replaceAll("-", "\u2011")),
      textColumn("Grade", "source_grade"),
      sourceColumn((row) => evidenceId(row.price_id)),
    ],
  });
}

/** The `first` workload, each further one with a chooser of its own, and a free one. */
function workloadFields({ prefix, workloads, first, label }) {
  const names = [...workloads].map(([key, { title }]) => [key, title]);
  const box = (name, text, { unit, options: [some] }) =>
    numberBox(
      prefix + name,
      `${text}, in ${unit}`,
      some && `such as ${number(+(10 * some.median_perf).toPrecision(1))}`,
    );
  const fields = [{ workload: first, box: box("throughput", label, first) }];
  for (let place = 2; place <= MOST_WORKLOADS; place++) {
    const which = chooser(`${prefix}need${place}`, `Workload ${place}`, [["", "None"], ...names]);
    const workload = workloads.get(which.value);
    const typed = workload && box(`throughput${place}`, `Throughput ${place}`, workload);
    fields.push({ which, workload, box: typed });
  }
  return fields.slice(0, fields.findLastIndex((each) => each.workload) + 2);
}

/** Each planner keeps its own figures, under its `prefix`. */
function termFields(prefix) {
  const box = (name, ...rest) => numberBox(prefix + name, ...rest);
  const boxes = {
    spare_pct: box("spare_pct", "Spare, in %", "0", { mayBeZero: true }),
    max_kw: box("max_kw", "Power limit, in kW", "none", { unit: /kw?$/i }),
    years: box("years", "Years", "3"),
    usd_per_kwh: box("usd_per_kwh", "Dollars per kWh", "unknown", { mayBeZero: true }),
    utilization_pct: box("utilization_pct", "Utilization, in %", "100", { most: 100 }),
  };
  const terms = {
    spare_pct: boxes.spare_pct.value ?? 0,
    max_power_w: times(boxes.max_kw.value, 1000),
    years: boxes.years.value ?? 3,
    usd_per_kwh: boxes.usd_per_kwh.value,
    utilization_pct: boxes.utilization_pct.value ?? 100,
  };
  return { boxes: Object.values(boxes), terms };
}

/** The typed figures as they were understood. */
function readBack(id, needs, terms) {
  const exact = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 15 });
  const limit = terms.max_power_w ? `, within ${exact(terms.max_power_w / 1000)} kW` : "";
  const rate = terms.usd_per_kwh == null ? "" : ` and $${exact(terms.usd_per_kwh)} per kWh`;
  const wanted = needs.map(
    (need) => `${exact(need.throughput)} ${need.unit} of ${benchmark(need)}`,
  );
  return html(
    "p",
    { id: `${id}-terms`, role: "status" },
    strong(wanted.join(" and ")),
    `. With ${exact(terms.spare_pct)}% spare${limit}. Costs are over ${exact(terms.years)} `,
    `year${terms.years === 1 ? "" : "s"}, at ${exact(terms.utilization_pct)}% utilization${rate}.`,
  );
}

const listedNote = (why, names) => note(strong(`${why}: `), `${names.join(", ")}.`);

function mlperfNotesOfPlan(needs, options) {
  const gaps = distinct(needs.map(benchmark)).flatMap((name) =>
    data.chips_without_results.filter((row) => benchmark(row) === name && row.is_notable)
  );
  const reason = (row) =>
    `No result${needs.length > 1 ? ` for ${benchmark(row)}` : ""} (${row.reason})`;
  const prompts = distinct(
    options[0]?.workloads.map((one) =>
      one.prompts && ` The prompts of ${one.model} are ${one.prompts}.`
    ),
  );
  return [
    note(
      about.wording.assumption,
      prompts,
      options.some((row) => row.workloads.some((one) => one.tokens_per_s_per_user)) &&
        ` ${about.wording.per_user}`,
    ),
    [...grouped(gaps, reason)].map(([why, rows]) => listedNote(why, rows.map(chipName))),
    data.ambiguous_prices.map((row) => notice(`A price was not used: ${row.name}.`)),
  ];
}

function planAnswer({ id, prefix, common, notes, unusedPrices, mark }, needs, terms) {
  const { options, lacking } = planned(needs, terms);
  const any = (test) => options.some(test);
  const bases = options.flatMap((row) => [
    row.price_basis,
    row.hourly_price_basis,
    row.power_basis,
  ]);
  return [
    options.length > 0 &&
    html(
      "p",
      { id: `${id}-advice`, class: "notice" },
      recommendation(options, terms, unusedPrices),
    ),
    readBack(id, needs, terms),
    table({
      id,
      title: "Plan",
      rows: options,
      columns: planColumns(options, terms).map((each) =>
        each && { ...each, label: each.label.replace("*", mark) }
      ),
      empty: "No hardware has a result for every workload.",
      leads: (row) => row.is_shortlisted,
      common,
    }),
    notes(needs, options),
    any((row) => row.is_rack_slice) && note(about.wording.slice),
    [...grouped(lacking, (row) => distinct(row.missing_needs).join(" and "))].map(([need, rows]) =>
      listedNote(`Left out, as it has no result for ${need}`, rows.map((row) => hardware(row)))
    ),
    any((row) => row.way) &&
    note(
      about.wording.left_out,
      bases.join().includes("chips only") && ` ${about.wording.chips_only}`,
    ),
    bases.includes("market rent") && rentCredit(),
    quoteTable(`${prefix}quotes`, options),
    !any((row) => row.price_usd != null || row.lease_price_id != null) &&
    note("No purchase price is known; ", command("template prices"), " gives the table to fill."),
    unusedPrices.map((row) => notice(row.note)),
  ];
}

/** The fields and the answer. A workload has a model, scenario, unit, title and options. */
function planner(shape, ...leadingFields) {
  const fields = workloadFields(shape);
  const { boxes, terms } = termFields(shape.prefix);
  const asked = fields.filter((each) => each.workload);
  const needs = asked.map(({ workload, box }) => ({ ...workload, throughput: box.value }));
  const problems = [...asked.map((each) => each.box), ...boxes].map((box) => box.problem);
  const kinds = counted(distinct(shape.first.options.map((row) => hardware(row))).length, "kind");
  const answer = () =>
    needs.every((need) => need.throughput)
      ? planAnswer(shape, needs, terms)
      : note(`Type each workload's throughput to size ${kinds} of system.`);
  return [
    controls(...leadingFields, ...fields.flatMap((each) => [each.which, each.box])),
    controls(...boxes),
    problems.some(Boolean) ? problems : answer(),
  ];
}

const needKey = (row) => `${row.model}:${row.scenario}`;

function planSection(chosen) {
  if (!data.plan_options.some((row) => row.group_id === chosen.group_id)) return null;
  const workloads = new Map(
    sortedBy([...grouped(data.plan_options, needKey)], ([key]) => key).map(([key, options]) => {
      const [{ model, scenario, unit }] = options;
      return [key, { model, scenario, unit, options, title: benchmark(options[0]) }];
    }),
  );
  return section(
    "plan",
    "Plan a purchase",
    `How many systems of each kind serve ${
      benchmark(chosen)
    } and your other workloads. ${about.wording.order}`,
    planner({
      ...{ id: "plan", prefix: "", label: "Throughput needed", mark: "*", workloads },
      first: workloads.get(needKey(chosen)),
      common: mlperfCommon(chosen),
      notes: mlperfNotesOfPlan,
      unusedPrices: data.unused_prices,
    }),
  );
}
