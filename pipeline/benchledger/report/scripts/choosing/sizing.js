// The macro `plan`, for figures that the reader types. Tests hold the two to the same rows.

const HOURS_A_MONTH = 730;
const SHORTLIST = 10;
const PLAN_COUNTS = [
  ...["results", "results_with_logs", "flagged_results", "doubted_results"],
  ...["stricter_tier_results", "renamed_results", "doubted_left_out"],
  ...["systems_needed_at_min", "replicas_needed"],
];
const OF_A_WORKLOAD = [
  ...["model", "scenario", "throughput", "unit", "systems_needed", "headroom_pct", "median_perf"],
  ...["tokens_per_s_per_user", "precisions", "prompts", "own_run", "systems_at_own_run"],
  ...["basis", "curve", "replicas_needed", "replicas_at_measured_point"],
];

// Rounded first, so that 0.3 / 0.1 needs three systems and not four.
const roundedUp = (value) => Math.ceil(Number(value.toFixed(9)));
const sum = (rows, key) => rows.reduce((total, row) => total + (read(row, key) ?? 0), 0);
/** Unknown if any part is. */
const known = (compute, ...parts) => (parts.includes(null) ? null : compute(...parts));
const times = (...parts) => known(() => parts.reduce((one, other) => one * other), ...parts);
const over = (amount, count) => known(() => amount / count, amount, count);

function sized(option, need, terms) {
  const { median_perf, min_perf, replicas_per_system: packed, own_run } = option;
  const wanted = need.throughput * (1 + terms.spare_pct / 100);
  const replicas = [median_perf, min_perf].map((perf) =>
    Math.max(roundedUp((wanted / perf) * packed), 1)
  );
  const [systems_needed, systems_needed_at_min] = replicas.map((each) => roundedUp(each / packed));
  return {
    ...{ ...option, need, throughput: need.throughput, systems_needed, systems_needed_at_min },
    replicas_needed: replicas[0],
    replicas_at_measured_point: option.curve && replicas[1],
    systems_at_own_run: own_run && roundedUp(wanted / own_run.perf),
    headroom_pct: 100 * ((systems_needed * median_perf) / need.throughput - 1),
  };
}

/** Each need has a `model`, a `scenario`, a `throughput` and its `options`. Best first. */
function planned(needs, terms) {
  const kind = (row) => joined(hardware(row), needs.length === 1 && row.curve?.precision);
  const workloads = needs.flatMap((need) =>
    [...grouped(need.options.map((each) => sized(each, need, terms)), kind).values()].map((rows) =>
      inOrderOf(rows, ["remoteness", "systems_needed", (row) => -row.median_perf])[0]
    )
  );
  const options = [...grouped(workloads, kind).values()].map((members) => ({
    variant: needs.length === 1 && members[0].curve?.precision || "",
    ...costed(members, terms),
    missing_needs: needs
      .filter((need) => !members.some((each) => each.need === need))
      .map((need) => `${need.model}:${need.scenario}`),
  }));
  const isComplete = (option) => !option.missing_needs.length;
  return {
    options: shortlisted(ordered(options.filter(isComplete), terms)),
    lacking: options.filter((option) => !isComplete(option)),
  };
}

/** A rack that is sold whole is paid for whole. */
const paidSystems = (systems, size, lot) =>
  lot ? (Math.ceil((systems * size) / lot) * lot) / size : systems;

function cheapestLease({ leases, total_accelerators: size }, systems, months, powerUsd) {
  const costs = leases.map((lease) => {
    const term = (lease.down_payment_usd ?? 0) + lease.term_months * lease.price_usd_per_month;
    const paid = paidSystems(systems, size, lease.lot_accelerators);
    const payments = paid * roundedUp(months / lease.term_months) * term;
    const cost = lease.includes_power ? payments : known((usd) => payments + usd, powerUsd);
    return { ...lease, payments, cost };
  });
  return sortedBy(costs, (each) => each.cost ?? each.payments)[0];
}

function costed(workloads, terms) {
  const { need: _, ...first } = workloads[0];
  const systems = sum(workloads, "systems_needed");
  const bought = paidSystems(systems, first.total_accelerators, first.lot_accelerators);
  const knownWatts = sum(workloads, (each) => times(each.systems_needed, each.system_power_w)) *
    (bought / systems);
  const hasPower = workloads.every((each) => each.system_power_w != null);
  const bases = valuesOf(workloads, "power_basis");
  const hasWholePower = hasPower && !bases.join().includes("chips only");
  const price_usd = times(bought, first.system_price_usd);
  const price_usd_per_hour = times(systems, first.system_price_usd_per_hour);
  const months = 12 * terms.years;
  const busyHours = (months * HOURS_A_MONTH * terms.utilization_pct) / 100;
  const powerUsd = hasWholePower ? times(busyHours, knownWatts / 1000, terms.usd_per_kwh) : null;
  const purchase = first.price_basis === "chips only" ? null : price_usd;
  const own = known(() => purchase + powerUsd, purchase, powerUsd);
  const lease = cheapestLease(first, systems, months, powerUsd);
  const rent = times(busyHours, price_usd_per_hour);
  const ways = [
    { way: "own", cost_usd: own ?? purchase, lacks_electricity: own == null },
    { way: "lease", cost_usd: lease?.cost ?? lease?.payments, lacks_electricity: !lease?.cost },
    { way: "rent", cost_usd: rent, lacks_electricity: false },
  ].filter((each) => each.cost_usd != null);
  const countsTokens = workloads.every((each) => each.unit === "Tokens/s");
  const tokensPerS = countsTokens ? sum(workloads, "throughput") : null;
  const millionTokens = times(busyHours, 3600 / 1e6, tokensPerS);
  const limit = terms.max_power_w;
  const ofHardware = Object.keys(first).filter((name) => /accelerator|price/.test(name));
  const byCost = inOrderOf(ways, ["cost_usd", "way"]);
  return {
    ...(workloads.length === 1 ? first : Object.fromEntries(ofHardware.map((n) => [n, first[n]]))),
    ...Object.fromEntries(PLAN_COUNTS.map((name) => [name, sum(workloads, name)])),
    systems_needed: systems,
    accelerators_needed: systems * first.total_accelerators,
    headroom_pct: Math.min(...workloads.map((each) => each.headroom_pct)),
    price_usd,
    price_usd_per_hour,
    power_w: hasPower ? knownWatts : null,
    power_basis: hasPower ? bases.join(" and ") : "unknown",
    fits_power: known(() => knownWatts <= limit && (hasWholePower || null), limit),
    cost_to_own_usd: own,
    cost_to_lease_usd: lease?.cost ?? null,
    cost_to_rent_usd: rent,
    lease_payments_usd: lease?.payments ?? null,
    lease_price_id: lease?.price_id ?? null,
    way: byCost[0]?.way ?? null,
    cost_usd: byCost[0]?.cost_usd ?? null,
    ways: byCost,
    usd_per_million_tokens_owned: over(own, millionTokens),
    usd_per_million_tokens_leased: over(lease?.cost ?? null, millionTokens),
    usd_per_million_tokens_rented: over(rent, millionTokens),
    is_rack_slice: workloads.some((each) => each.is_rack_slice),
    basis: valuesOf(workloads, "basis").join(" and "),
    replicas_at_measured_point: first.curve && sum(workloads, "replicas_at_measured_point"),
    precisions: valuesOf(workloads, "precisions"),
    releases: valuesOf(workloads, "releases"),
    result_ids: valuesOf(workloads, "result_ids"),
    workloads: workloads.map((each) => Object.fromEntries(OF_A_WORKLOAD.map((n) => [n, each[n]]))),
  };
}

const inOrderOf = (rows, keys) => keys.reduceRight((each, key) => sortedBy(each, key), rows);
/** The options that this one is compared with: those that miss the power limit, or the others. */
const rivals = (options, option) =>
  options.filter((each) => (each.fits_power === false) === (option.fits_power === false));
const timesTheFewestChips = (options, option) =>
  option.accelerators_needed /
  Math.min(...rivals(options, option).map((each) => each.accelerators_needed));

function ordered(options, terms) {
  const leastRent = (rows) => valuesOf(rows, "cost_to_rent_usd")[0];
  const rent = leastRent(options.filter((row) => row.fits_power !== false)) ?? leastRent(options);
  const judged = options.map((row) => {
    const saved = rent - (row.cost_to_own_usd - row.price_usd);
    const paysOff = row.cost_to_own_usd != null && saved > 0;
    const break_even_month = paysOff ? roundedUp((12 * terms.years * row.price_usd) / saved) : null;
    return { ...row, cheapest_rent_usd: rent ?? null, break_even_month };
  });
  return inOrderOf(judged, [
    (row) => row.fits_power === false,
    (row) => row.cost_usd == null,
    (row) => row.fits_power == null,
    (row) => known((usd) => Math.round(100 * usd), row.cost_usd),
    "is_rack_slice",
    "accelerators_needed",
    "systems_needed",
    "accelerator",
    "variant",
  ]);
}

function shortlisted(options) {
  const has = (row, basis) => [row.price_basis, row.hourly_price_basis].includes(basis);
  const isServer = (row) => row.total_accelerators <= 8 && !row.is_rack_slice;
  const isQuoted = (row) =>
    has(row, "system") || (isServer(row) && (has(row, "share") || row.lease_price_id != null));
  const isCandidate = (row) => {
    const { accelerator, variant, is_rack_slice } = row;
    const sizes = where(options, { accelerator, variant, is_rack_slice });
    const [usual] = inOrderOf(sizes, [
      (each) => each.fits_power === false,
      (each) => timesTheFewestChips(sizes, each) > 1.25,
      (each) => (is_rack_slice ? 0 : -each.results),
    ]);
    const isWorthIt = usual === row && timesTheFewestChips(options, row) <= 5;
    return leads(row) || options.length <= SHORTLIST || isWorthIt;
  };
  const leads = (row) => row === options[0] || isQuoted(row);
  const chosen = sortedBy(options.filter(isCandidate), leads, -1).slice(0, SHORTLIST);
  return options.map((row) => ({ ...row, is_shortlisted: chosen.includes(row) }));
}
