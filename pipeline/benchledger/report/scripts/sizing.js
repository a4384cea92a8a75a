// The macro `plan`, for figures that the reader types. Tests hold the two to the same rows.

const HOURS_A_MONTH = 730;
const SHORTLIST = 10;
const PLAN_COUNTS = [
  ...["results", "results_with_logs", "flagged_results", "doubted_results"],
  ...["stricter_tier_results", "renamed_results", "doubted_left_out"],
];

// Rounded first, so that 0.3 / 0.1 needs three systems and not four.
const roundedUp = (value) => Math.ceil(Number(value.toFixed(9)));
const sum = (rows, key) => rows.reduce((total, row) => total + (key(row) ?? 0), 0);
/** Unknown if any part is. */
const known = (compute, ...parts) => (parts.includes(null) ? null : compute(...parts));
const times = (...parts) => known(() => parts.reduce((one, other) => one * other), ...parts);
const over = (amount, count) => known(() => amount / count, amount, count);

/** Each need has a `model`, a `scenario` and a `throughput`. Best first; incomplete ones last. */
function planned(needs, terms) {
  const workloads = needs.flatMap((need) =>
    where(data.plan_options, { model: need.model, scenario: need.scenario }).map((option) => {
      const wanted = need.throughput * (1 + terms.spare_pct / 100);
      const systems_needed = Math.max(roundedUp(wanted / option.median_perf), 1);
      const headroom_pct = 100 * ((systems_needed * option.median_perf) / need.throughput - 1);
      return { ...option, need, throughput: need.throughput, systems_needed, headroom_pct };
    }),
  );
  const options = [...grouped(workloads, (row) => hardware(row)).values()].map((members) => ({
    ...costed(members, terms),
    missing_needs: needs
      .filter((need) => !members.some((each) => each.need === need))
      .map((need) => `${need.model}:${need.scenario}`),
  }));
  const isComplete = (option) => !option.missing_needs.length;
  return {
    options: shortlisted(ordered(options.filter(isComplete))),
    lacking: options.filter((option) => !isComplete(option)),
  };
}

function costed(workloads, terms) {
  const { need, ...first } = workloads[0];
  const systems = sum(workloads, (each) => each.systems_needed);
  const knownWatts = sum(workloads, (each) => times(each.systems_needed, each.system_power_w));
  const hasPower = workloads.every((each) => each.system_power_w != null);
  const bases = sorted(workloads.map((each) => each.power_basis));
  const hasWholePower = hasPower && !bases.join().includes("chips only");
  const [price_usd, price_usd_per_hour] = [
    first.system_price_usd,
    first.system_price_usd_per_hour,
  ].map((each) => times(systems, each));
  const busyHours = (HOURS_A_MONTH * terms.utilization_pct) / 100;
  const rentMonthly = times(busyHours, price_usd_per_hour);
  const canOwn = hasWholePower && first.price_basis === "system";
  const powerMonthly = canOwn ? times(busyHours, knownWatts / 1000, terms.usd_per_kwh) : null;
  const months = 12 * terms.years;
  const own = known(() => price_usd + months * powerMonthly, powerMonthly);
  const rent = times(months, rentMonthly);
  const countsTokens = workloads.every((each) => each.unit === "Tokens/s");
  const tokensPerS = countsTokens ? sum(workloads, (each) => each.throughput) : null;
  const millionTokens = times(months, busyHours, 3600 / 1e6, tokensPerS);
  const saving = known(() => rentMonthly - powerMonthly, rentMonthly, powerMonthly);
  const limit = terms.max_power_w;
  const ofHardware = Object.keys(first).filter((name) => /accelerator|price/.test(name));
  return {
    ...(workloads.length === 1 ? first : Object.fromEntries(ofHardware.map((n) => [n, first[n]]))),
    ...Object.fromEntries(PLAN_COUNTS.map((name) => [name, sum(workloads, (each) => each[name])])),
    systems_needed: systems,
    accelerators_needed: systems * first.total_accelerators,
    headroom_pct: Math.min(...workloads.map((each) => each.headroom_pct)),
    price_usd,
    price_usd_per_hour,
    power_w: hasPower ? knownWatts : null,
    power_basis: hasPower ? bases.join(" and ") : "unknown",
    fits_power: known(() => knownWatts <= limit && (hasWholePower || null), limit),
    cost_to_own_usd: own,
    cost_to_rent_usd: rent,
    break_even_month: saving > 0 ? roundedUp(price_usd / saving) : null,
    usd_per_million_tokens_owned: over(own, millionTokens),
    usd_per_million_tokens_rented: over(rent, millionTokens),
    is_rack_slice: workloads.some((each) => each.is_rack_slice),
    releases: sorted(workloads.flatMap((each) => each.releases)),
    result_ids: sorted(workloads.flatMap((each) => each.result_ids)),
    workloads: workloads.map(({ need, systems_needed, headroom_pct, median_perf, unit }) => ({
      ...need,
      ...{ unit, systems_needed, headroom_pct, median_perf },
    })),
  };
}

const inOrderOf = (rows, keys) => keys.reduceRight((each, key) => sortedBy(each, key), rows);
/** The options that this one is compared with: those that miss the power limit, or the others. */
const rivals = (options, option) =>
  options.filter((each) => (each.fits_power === false) === (option.fits_power === false));
const timesTheFewestChips = (options, option) =>
  option.accelerators_needed /
  Math.min(...rivals(options, option).map((each) => each.accelerators_needed));

function ordered(options) {
  const cost = (row) => {
    const costs = [
      row.cost_to_own_usd,
      row.price_basis === "system" ? row.price_usd : null,
      row.hourly_price_basis === "system" ? row.cost_to_rent_usd : null,
      row.cost_to_rent_usd,
      row.price_usd,
    ];
    const kind = costs.findIndex((each) => each != null);
    return kind < 0 ? {} : { kind, usd: costs[kind] };
  };
  const isLean = (row) => timesTheFewestChips(options, row) <= 2;
  const beatsLean = (row) =>
    rivals(options, row).some(
      (each) =>
        isLean(each) && cost(each).kind === cost(row).kind && cost(row).usd < cost(each).usd,
    );
  const keys = [
    (row) => row.fits_power === false,
    (row) => row.is_oversized,
    (row) => row.fits_power == null,
    (row) => cost(row).kind,
    (row) => known((usd) => Math.round(100 * usd), cost(row).usd ?? null),
    (row) => row.is_rack_slice,
    (row) => row.accelerators_needed,
    (row) => row.systems_needed,
  ];
  const judged = options.map((row) => ({ ...row, is_oversized: !isLean(row) && !beatsLean(row) }));
  return inOrderOf(judged, keys);
}

function shortlisted(options) {
  const isQuoted = (row) => [row.price_basis, row.hourly_price_basis].includes("system");
  const isCandidate = (row) => {
    const { accelerator, is_rack_slice } = row;
    const sizes = where(options, { accelerator, is_rack_slice });
    const [usual] = inOrderOf(sizes, [
      (each) => each.fits_power === false,
      (each) => timesTheFewestChips(sizes, each) > 1.25,
      (each) => (is_rack_slice ? 0 : -each.results),
    ]);
    const isWorthIt = usual === row && timesTheFewestChips(options, row) <= 5;
    return row === options[0] || isQuoted(row) || options.length <= SHORTLIST || isWorthIt;
  };
  const chosen = sortedBy(options.filter(isCandidate), isQuoted, -1).slice(0, SHORTLIST);
  return options.map((row) => ({ ...row, is_shortlisted: chosen.includes(row) }));
}
