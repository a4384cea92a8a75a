// A plan for the workloads and terms that the reader types.

const MOST_WORKLOADS = 6;
const unknown = () => html("span", { class: "quiet" }, "unknown");
const kilowatts = (watts) => `${TENTHS.format(watts / 1000)}\u00a0kW`;

/** A figure for the chips alone is a lower bound, and must never read as the system's. */
function amountColumn(label, name, basis, format, more = () => null) {
  const show = (row) =>
    row[name] == null
      ? unknown()
      : [
          row[basis].includes("chips only") && "≥\u00a0",
          format(row[name]),
          !["system", "market rent"].includes(row[basis]) && detail(row[basis]),
          more(row),
        ];
  return numberColumn(label, (row) => row[name], show);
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

function sizeColumns(terms) {
  const remarks = (row) =>
    [
      [row.doubted_results, "doubted", "warn"],
      [row.renamed_results, "renamed", "warn"],
      [row.stricter_tier_results, "of a stricter tier"],
      [row.flagged_results, "left out: failed a check"],
      [row.doubted_left_out, "left out: doubted"],
    ].map(([count, text, tone]) => count > 0 && [" ", tag(`${count} ${text}`, tone)]);
  const each = (row, show, between) => row.workloads.map(show).join(`\u00a0${between} `);
  const fit = { true: ["fits", "pass"], false: ["over the limit", "fail"], null: ["may not fit"] };
  const power = amountColumn("Power", "power_w", "power_basis", kilowatts);
  return [
    nameColumn(
      "System",
      (row) => row.accelerator,
      (row) => [
        hardware(row),
        row.is_rack_slice && [" ", tag("slice of a rack", "warn")],
        remarks(row),
        detail(row.releases.join(", ")),
      ],
    ),
    numberColumn(
      "Systems*",
      (row) => row.systems_needed,
      (row) => [
        html("strong", {}, number(row.systems_needed)),
        row.workloads.length > 1 && detail(each(row, (one) => number(one.systems_needed), "+")),
      ],
    ),
    numberColumn("Chips*", (row) => row.accelerators_needed),
    numberColumn(
      "Headroom*",
      (row) => row.headroom_pct,
      (row) => each(row, (one) => `${WHOLE.format(one.headroom_pct)}%`, "/"),
    ),
    amountColumn("Price", "price_usd", "price_basis", dollars, (row) =>
      detail(evidenceId(row.price_id), ` ${row.price_date}`),
    ),
    {
      ...power,
      show: (row) => [power.show(row), terms.max_power_w && [" ", tag(...fit[row.fits_power])]],
    },
    numberColumn(
      "Median*",
      (row) => row.workloads[0].median_perf,
      (row) => [
        each(row, (one) => number(one.median_perf), "/"),
        row.min_perf < row.max_perf && detail(`${number(row.min_perf)} to ${number(row.max_perf)}`),
      ],
    ),
    sourceColumn((row) => [medianSources(row), detail(`${row.results_with_logs} with logs`)]),
  ];
}

function costColumns() {
  const perMillion = (usd) => usd != null && detail(`${dollars(usd)} per million tokens`);
  const breakEven = (row) => {
    if (row.break_even_month != null) return `month ${number(row.break_even_month)}`;
    return row.cost_to_own_usd != null && row.cost_to_rent_usd != null ? "never" : unknown();
  };
  return [
    nameColumn("System", (row) => row.accelerator, hardware),
    amountColumn("To own*", "cost_to_own_usd", "price_basis", dollars, (row) =>
      perMillion(row.usd_per_million_tokens_owned),
    ),
    amountColumn("To rent*", "cost_to_rent_usd", "hourly_price_basis", dollars, (row) =>
      perMillion(row.usd_per_million_tokens_rented),
    ),
    numberColumn("Owning breaks even*", (row) => row.break_even_month, breakEven),
    proseColumn("Purchase price", null, (row) => priceSource(row) || UNKNOWN),
    proseColumn("Hourly price", null, (row) =>
      row.hourly_price_id == null
        ? UNKNOWN
        : [`${dollars(row.system_price_usd_per_hour)} a system `, priceSource(row, "hourly_")],
    ),
  ];
}

function quoteTable(options) {
  const rows = options.flatMap(({ accelerator, total_accelerators }) =>
    where(data.hardware_quotes, { accelerator, total_accelerators }),
  );
  const isUsed = (row) => row.price_place === 1 || row.hourly_place === 1;
  return (
    rows.length > 0 && [
      html("h3", {}, "Current quotes, for one system"),
      table({
        id: "quotes",
        title: "Quotes",
        rows,
        first: 10,
        columns: [
          nameColumn(
            "System",
            (row) => row.accelerator,
            (row) => [
              hardware(row),
              isUsed(row) && [" ", tag("used")],
              detail(joined(row.organization, row.platform)),
            ],
          ),
          amountColumn("Price", "price_usd", "price_basis", dollars),
          amountColumn("Per hour", "price_usd_per_hour", "price_basis", dollars),
          proseColumn("From", (row) => row.source),
          textColumn("Date", (row) => row.price_date),
          textColumn("Grade", (row) => row.source_grade),
          sourceColumn((row) => evidenceId(row.price_id)),
        ],
      }),
    ]
  );
}

/** The benchmark that is chosen above, and each further one with a chooser of its own. */
function workloadFields(chosen) {
  const benchmarks = grouped(data.plan_options, (row) => `${row.model}:${row.scenario}`);
  const offered = sorted([...benchmarks.keys()]).map((key) => [
    key,
    key.replace(/:(?=\w+$)/, ", "),
  ]);
  const box = (name, label, { unit, median_perf }) =>
    numberBox(
      name,
      `${label}, in ${unit}`,
      `such as ${number(+(10 * median_perf).toPrecision(1))}`,
    );
  const [option] = where(data.plan_options, { group_id: chosen.group_id });
  const fields = [{ option, box: box("throughput", "Throughput needed", option) }];
  for (let place = 2; place <= MOST_WORKLOADS && fields.at(-1).option; place++) {
    const which = chooser(`need${place}`, `Workload ${place}`, [["", "None"], ...offered]);
    const [other] = benchmarks.get(which.value) ?? [];
    const typed = other && box(`throughput${place}`, `Throughput ${place}`, other);
    fields.push({ which, option: other, box: typed });
  }
  return fields;
}

function termFields() {
  const boxes = {
    spare_pct: numberBox("spare_pct", "Spare, in %", "0", { mayBeZero: true }),
    max_kw: numberBox("max_kw", "Power limit, in kW", "none", { unit: /kw?$/i }),
    years: numberBox("years", "Years", "3"),
    usd_per_kwh: numberBox("usd_per_kwh", "Dollars per kWh", "unknown", { mayBeZero: true }),
    utilization_pct: numberBox("utilization_pct", "Utilization, in %", "100", { most: 100 }),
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
function readBack(needs, terms) {
  const exact = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 15 });
  const limit = terms.max_power_w ? `, within ${exact(terms.max_power_w / 1000)} kW` : "";
  const rate = terms.usd_per_kwh == null ? "" : ` and $${exact(terms.usd_per_kwh)} per kWh`;
  const wanted = needs.map(
    (need) => `${exact(need.throughput)} ${need.unit} of ${benchmark(need)}`,
  );
  return html(
    "p",
    { id: "plan-terms", role: "status" },
    html("strong", {}, wanted.join(" and ")),
    `. With ${exact(terms.spare_pct)}% spare${limit}. Costs are over ${exact(terms.years)} `,
    `year${terms.years === 1 ? "" : "s"}, at ${exact(terms.utilization_pct)}% utilization${rate}.`,
  );
}

function gapNotes(needs, lacking) {
  const listed = (why, names) => note(html("strong", {}, `${why}: `), `${names.join(", ")}.`);
  const gaps = distinct(needs.map(benchmark)).flatMap((name) =>
    data.chips_without_results.filter((row) => benchmark(row) === name && row.is_notable),
  );
  const reason = (row) =>
    `No result${needs.length > 1 ? ` for ${benchmark(row)}` : ""} (${row.reason})`;
  return [
    [...grouped(lacking, (row) => distinct(row.missing_needs).join(" and "))].map(([need, rows]) =>
      listed(
        `Left out, as it has no result for ${need}`,
        rows.map((row) => hardware(row)),
      ),
    ),
    [...grouped(gaps, reason)].map(([why, rows]) => listed(why, rows.map(chipName))),
  ];
}

function planAnswer(chosen, needs, terms) {
  const { options, lacking } = planned(needs, terms);
  const any = (test) => options.some(test);
  const bases = options.flatMap((row) => [
    row.price_basis,
    row.hourly_price_basis,
    row.power_basis,
  ]);
  const priced = options.filter((row) => row.price_usd != null || row.cost_to_rent_usd != null);
  const shared = { leads: (row) => row.is_shortlisted, common: mlperfCommon(chosen) };
  const empty = "No hardware has a result for every workload.";
  return [
    readBack(needs, terms),
    table({
      id: "plan",
      title: "Plan",
      rows: options,
      columns: sizeColumns(terms),
      empty,
      ...shared,
    }),
    note(about.wording.assumption, any((row) => row.is_rack_slice) && ` ${about.wording.slice}`),
    gapNotes(needs, lacking),
    priced.length > 0 && [
      html("h3", {}, "Owning against renting"),
      table({ id: "costs", title: "Costs", rows: priced, columns: costColumns(), ...shared }),
      note(
        about.wording.left_out,
        terms.usd_per_kwh == null && " Owning needs the price of electricity.",
        bases.join().includes("chips only") && ` ${about.wording.chips_only}`,
      ),
      bases.includes("market rent") && rentCredit(),
    ],
    quoteTable(options),
    !any((row) => row.price_usd != null) &&
      note("No purchase price is known; ", command("template prices"), " gives the table to fill."),
    data.unused_prices.map((row) => notice(row.note)),
    data.ambiguous_prices.map((row) => notice(`A price was not used: ${row.name}.`)),
  ];
}

function planSection(chosen) {
  const count = where(data.plan_options, { group_id: chosen.group_id }).length;
  if (!count) return null;
  const fields = workloadFields(chosen);
  const { boxes, terms } = termFields();
  const asked = fields.filter((each) => each.option);
  const needs = asked.map(({ option: { model, scenario, unit }, box }) => ({
    ...{ model, scenario, unit },
    throughput: box.value,
  }));
  const problems = [...asked.map((each) => each.box), ...boxes].map((box) => box.problem);
  const answer = () =>
    needs.every((need) => need.throughput)
      ? planAnswer(chosen, needs, terms)
      : note(`Type each workload's throughput to size ${counted(count, "kind")} of system.`);
  return section(
    "plan",
    "Plan a purchase",
    `How many systems of each kind serve ${benchmark(chosen)} and your other workloads. ${about.wording.order}`,
    controls(...fields.flatMap((each) => [each.which, each.box])),
    controls(...boxes),
    problems.some(Boolean) ? problems : answer(),
  );
}
