// What a plan opens with, in the words of the command. A test holds the two to the same text.

const DOING = { own: "owning", lease: "leasing", rent: "renting" };
const systemsOf = (row) =>
  `${counted(row.systems_needed, "system")} of ${row.total_accelerators}x ${row.accelerator}` +
  (row.curve?.precision ? ` at ${row.curve.precision}` : "");
const costOf = (offer) =>
  dollars(offer.cost_usd) + (offer.lacks_electricity ? " plus electricity" : "");
const doing = (offer) => `${DOING[offer.way]} ${systemsOf(offer)}, for ${costOf(offer)}`;
const span = ({ years }) => `${years} year${years === 1 ? "" : "s"}`;

function recommendation(options, terms, unusedPrices) {
  if (!options[0].ways.length || options[0].fits_power === false) {
    const within = options.some((row) => row.ways.length) ? " within the power limit" : "";
    return `No recommendation: no option${within} has a known cost.`;
  }
  const offers = options.flatMap((row) => row.ways.map((way) => ({ ...row, ...way })));
  const [best] = offers;
  const others = sortedBy(
    offers.filter((each) => each.accelerator !== best.accelerator || each.way !== best.way),
    "cost_usd",
  );
  const next = others.find((each) => each.fits_power !== false && each.cost_usd >= best.cost_usd);
  const doubts = [
    ...planDoubts(best, others, options),
    ...unknownCosts(best, next, terms),
    unusedPrices.length > 0 && "a quote that is not used in full, as named below",
  ].filter(Boolean);
  const verb = best.way[0].toUpperCase() + best.way.slice(1);
  return [
    `${verb} ${systemsOf(best)}, for ${costOf(best)} over ${span(terms)}.`,
    next
      ? `That is ${dollars(next.cost_usd - best.cost_usd)} less than the next: ${doing(next)}.`
      : "Nothing else with a price is left to compare it with.",
    ...(doubts.length ? [`What could overturn it: ${doubts.join("; ")}.`] : []),
  ].join(" ");
}

function planDoubts(best, [cheapest], options) {
  const unpriced = options.filter((row) => !row.ways.length && row.fits_power !== false);
  const smallest = sortedBy(unpriced, "accelerators_needed").find(
    (row) =>
      row.accelerators_needed + (row.accelerator === best.accelerator) <= best.accelerators_needed,
  );
  const why = cheapest?.fits_power == null ? "has unknown watts" : "exceeds it";
  return [
    ...best.workloads.map(
      ({ model, systems_at_own_run: own, systems_needed: needed }) =>
        own > needed &&
        `your own run of ${model}, at whose rate it takes ${WHOLE.format(own)} systems and not ${
          WHOLE.format(needed)
        }`,
    ),
    ...(best.basis === "mlperf" ? [] : curveDoubts(best, options)),
    cheapest?.cost_usd < best.cost_usd &&
    `the power limit, as ${doing(cheapest)}, is cheaper but ${why}`,
    best.way === "own" &&
    best.price_basis === "share" &&
    !best.lot_accelerators &&
    "the price of this many, as yours is a share of a quote for several servers",
    smallest && `a price for ${systemsOf(smallest)}, which has none`,
  ];
}

const curveDoubts = (best, options) => [
  best.systems_needed_at_min > best.systems_needed &&
  `its rate is an estimate, and at the measured point it takes ${
    counted(best.systems_needed_at_min, "system")
  }`,
  ...valuesOf(best.workloads, (each) => each.curve.caveats),
  options.some((row) => row.precisions.join() !== best.precisions.join()) &&
  "the precision that your model needs, as the options differ in it",
  options.some((row) => row.workloads.some((each) => each.curve.is_lower_bound)) &&
  "a measurement at your lengths, where a rate is only a lower bound",
];

function unknownCosts(best, next, terms) {
  let extra = best.way === "rent" ? "storage and traffic" : "cooling, space and staff";
  if (best.way !== "rent" && next?.way !== "rent") extra = "support and network";
  const monthly = next && WHOLE.format((next.cost_usd - best.cost_usd) / (12 * terms.years));
  const lacking = terms.usd_per_kwh == null ? "the price of a kWh" : "its watts";
  return [
    best.lacks_electricity && `its electricity, which needs ${lacking}`,
    next && `costs that are left out, such as ${extra}, if they add $${monthly} a month`,
  ];
}
