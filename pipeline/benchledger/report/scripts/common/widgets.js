// The pieces that every part is laid out with.

const STATUS_TONES = {
  accepted: "pass",
  refused: "fail",
  untested: "warn",
  missing: "warn",
  waived: "warn",
  retired: "off",
};

const viewLink = (changes, ...children) => html("a", { href: address(changes) }, children);
const note = (...children) => html("p", { class: "note" }, children);
const screenNote = (...children) => html("p", { class: "note go" }, children);
const notice = (...children) => html("p", { class: "notice" }, children);
const detail = (...children) => html("span", { class: "detail" }, children);
const strong = (text) => html("strong", {}, text);
const strongNumber = (value) => strong(number(value));
const strongPercent = (share) => strong(percent(100 * share));
const outwardLink = (href, text, attributes) =>
  html("a", { href, target: "_blank", rel: "noreferrer", ...attributes }, text);
const command = (text) => html("code", {}, `benchledger ${text}`);
const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);
const controls = (...fields) =>
  html(
    "div",
    { class: "controls" },
    fields.filter(Boolean).map((each) => each.node),
  );

/** A verdict differs by word, sign and colour, so that it also reads in black and white. */
const badge = (word) => html("span", { class: `badge ${STATUS_TONES[word] ?? word}` }, word);
const tag = (text, tone = "") => html("span", { class: `tag ${tone}` }, text);

function section(id, title, lead, ...children) {
  const heading = html("h2", { id: `${id}-title` }, title);
  const attributes = { id, class: "card", "aria-labelledby": heading.id };
  return html("section", attributes, heading, lead && html("p", { class: "lead" }, lead), children);
}

/** A table under its own heading, and what follows it. Nothing at all without rows. */
const subsection = (heading, shape, ...after) =>
  shape.rows.length > 0 && [html("h3", {}, heading), table(shape), after];

function tiles(entries) {
  const tile = ([label, value, tone]) =>
    html(
      "div",
      { class: tone },
      html("dt", {}, label),
      html("dd", {}, typeof value === "number" ? number(value) : value),
    );
  return html("dl", { class: "tiles" }, entries.map(tile));
}

function facts(entries, kind = "") {
  const known = entries.filter(([, value]) => isShown(value) && value !== "");
  const fact = ([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  return html("dl", { class: `facts ${kind}` }, known.map(fact));
}

function field(name, label, control, printed) {
  const parts = [
    html("label", { for: control.id }, label),
    control,
    html("span", { class: "printed" }, printed),
  ];
  return html("div", { id: `field-${name}`, class: "field" }, parts);
}

/** One of `options`, which are values or pairs of a value and its label. */
function chooser(name, label, options, preferred, isFilter = false) {
  // A filter that was set for another model or round must not empty the new one's table.
  const onchange = (event) => {
    choose({ [name]: event.target.value });
    if (!isFilter && barrenFilters.size) {
      choose(Object.fromEntries([...barrenFilters].map((each) => [each, null])), true);
    }
  };
  const labels = new Map(options.map((each) => (Array.isArray(each) ? each : [each, each])));
  const value = [choices.get(name), preferred, ...labels.keys()].find((each) => labels.has(each));
  const select = html(
    "select",
    { id: `choose-${name}`, onchange },
    [...labels].map(([each, text]) =>
      html("option", { value: each, selected: each === value }, text)
    ),
  );
  return { value, node: field(name, label, select, labels.get(value)) };
}

/** One of the values that the rows have, with its `rows`. */
function valueChooser(name, label, rows, key, preferred = commonest(rows, key)) {
  const chosen = chooser(name, label, valuesOf(rows, key), preferred);
  return { ...chosen, rows: rows.filter((row) => read(row, key) === chosen.value) };
}

/** One of the comparable groups among the rows, with its `rows`. `title` names it from those. */
function groupChooser(name, label, rows, title, preferred) {
  const groups = grouped(rows, "group_id");
  const chosen = chooser(name, label, [...groups].map(([id, its]) => [id, title(its)]), preferred);
  return { ...chosen, rows: groups.get(chosen.value) };
}

/** Keeps the rows with the chosen value. A choice that no row has stays, and keeps none. */
function filter(name, label, rows, key) {
  const values = (row) => [read(row, key)].flat().filter(isShown).map(String);
  const options = sorted([...rows.flatMap(values), choices.get(name) || null]);
  const { value, node } = chooser(name, label, [["", "All"], ...options], "", true);
  return { name, value, node, keeps: (row) => !value || values(row).includes(value) };
}

function textBox(name, label, attributes = {}) {
  const value = choices.get(name) ?? "";
  const oninput = (event) => {
    const isSameStep = event.target.isBeingTyped;
    event.target.isBeingTyped = true;
    event.target.onblur = () => (event.target.isBeingTyped = false);
    choose({ [name]: event.target.value }, isSameStep);
  };
  const input = html("input", {
    id: `choose-${name}`,
    type: "text",
    autocomplete: "off",
    value,
    oninput,
    ...attributes,
  });
  return { value, node: field(name, label, input, value || UNKNOWN) };
}

/** A box for a number, in which 250,000 and 250k are the same. 250.000 could mean two things. */
function numberBox(name, label, placeholder, { mayBeZero, most = 1e18, unit = /^\$|%$/ } = {}) {
  const { value: typed, node } = textBox(name, label, { inputmode: "decimal", placeholder });
  const text = typed.trim().replace(unit, "").trim();
  const refused = (why) => ({ value: null, node, problem: text !== "" && notice(why) });
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    const choice = `Write ${text.replace(".", "")}, or ${text}0.`;
    return refused(`The dot in “${text}” could mark thousands or decimals. ${choice}`);
  }
  const match = /^(?=\.?\d)([1-9]\d{0,2}(?:[, ]\d{3})+|\d*)(\.\d*)?\s*([km]?)$/i.exec(text);
  const scale = { "": 1, k: 1e3, m: 1e6 }[match?.[3].toLowerCase()];
  const value = match && Number(match[1].replace(/[, ]/g, "") + (match[2] ?? "")) * scale;
  if (value > most) return refused(`“${text}” is above ${number(most)}.`);
  if (value > 0 || (value === 0 && mayBeZero)) return { value, node, problem: false };
  return refused(`“${text}” is not a number above zero, such as 2,500 or 0.5.`);
}

function kept(rows, ...filters) {
  let left = rows;
  for (const { name, keeps } of filters) {
    if (left.some(keeps)) left = left.filter(keeps);
    else if (name && left.length) barrenFilters.add(name);
  }
  return rows.filter((row) => filters.every((each) => each.keeps(row)));
}

/** The start of an id, which is enough for `benchledger explain`. One click selects it. */
const evidenceId = (id) => id != null && html("code", { class: "id" }, id.slice(0, 8));

let resultUrls;
function resultUrl(id) {
  resultUrls ??= new Map(data.result_sources.map((row) => [row.result_id, row.source_url]));
  return resultUrls.get(id);
}

/** An MLPerf result's id, and a link to its folder. Only a web address becomes a link. */
function resultSource(id) {
  const url = resultUrl(id) ?? "";
  const host = /^https:\/\/github\.com\//.test(url) ? "GitHub" : "Source";
  const link = isWebAddress(url) &&
    outwardLink(url, host, { "aria-label": `${host}: ${id.slice(0, 8)}` });
  return html("span", { class: "source" }, evidenceId(id), link && [" ", link]);
}

/** The names that an uploaded row has changed: of one result, or a count where a row sums up. */
const renames = (row) =>
  row.renames ?? (row.renamed_results ? [`${row.renamed_results} renamed`] : []);
const renameTags = (row) => renames(row).map((text) => [" ", tag(text, "warn")]);
const failedTag = (row) =>
  row.flagged_results > 0 && [" ", tag(`${row.flagged_results} failed a check`, "fail")];
const renamedLabel = (label, row) => [label, ...renames(row).map((text) => `[${text}]`)].join(" ");

/** What is said beside a result, in a table as in a chart: each a text and its tone. */
function marks(row) {
  return [
    ...(row.is_stricter_tier ? [["stricter tier", ""]] : []),
    ...(row.failed_checks ?? []).map((check) => [check, "fail"]),
    ...(row.doubts ?? []).map((kind) => [`doubt: ${kind.replaceAll("_", " ")}`, "warn"]),
    ...renames(row).map((text) => [text, "warn"]),
  ];
}

const markTags = (row) => marks(row).map(([text, tone]) => [" ", tag(text, tone)]);
const markedLabel = (label, row) => [label, ...marks(row).map(([text]) => `[${text}]`)].join(" ");
const submitter = (row) => [
  row.organization,
  markTags(row),
  detail(row.system_name ?? row.platform),
];

/** Some ids, out of `count`. */
function evidenceIds(ids, count = ids?.length) {
  if (!ids?.length) return UNKNOWN;
  return [
    ids.map((id) => [evidenceId(id), " "]),
    count > ids.length && detail(`and ${number(count - ids.length)} more`),
  ];
}
