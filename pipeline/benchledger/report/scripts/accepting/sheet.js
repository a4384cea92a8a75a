// Lays out the rows of the macro `server_sheets`, each of which is a sheet for one vendor.

const SHEETS_ON_SCREEN = 20;
const PEERS = {
  siblings: "the other GPUs in this server",
  fleet: "other servers with the same setup",
};
let sheetsByServer;

/** The sheet of the order that is chosen, or else all of the server's. */
function sheetsOf({ server_name }) {
  sheetsByServer ??= grouped(data.sheets, "server_name");
  const rows = sheetsByServer.get(server_name);
  const chosen = rows.filter((row) => row.order_name && row.order_name === choices.get("order"));
  return chosen.length ? chosen : rows;
}

const backToServers = () =>
  html(
    "p",
    { class: "contents" },
    viewLink({ server: null, sheets: null, at: "fleet" }, "← All servers"),
  );

function serverView(name) {
  const [server] = where(data.servers, { server_name: name });
  if (!server) {
    return [
      backToServers(),
      section("sheet", "No such server", `This report has no server named “${name}”.`),
    ];
  }
  const sheets = sheetsOf(server);
  const links = server.order_names.map((order) => [" ", viewLink({ order }, order)]);
  return [
    backToServers(),
    sheets.length > 1 && screenNote("Each order has its own sheet:", links),
    sheetCard(sheets.at(-1), "sheet", true),
  ].filter(Boolean);
}

const heldOf = (servers) =>
  servers.filter((server) => ["refused", "untested"].includes(server.status));

function sheetsView() {
  const servers = heldOf(chosenServers().servers);
  const sheets = servers.flatMap((server) =>
    sheetsOf(server).filter((row) => row.order_name || !server.order_names.length)
  );
  const shown = medium.isPrinting ? sheets : sheets.slice(0, SHEETS_ON_SCREEN);
  const more = shown.length < sheets.length && ` The screen shows the first ${shown.length}.`;
  return [
    backToServers(),
    screenNote(
      `${counted(servers.length, "server")} not accepted. Print starts each on a new page.`,
      more,
    ),
    ...shown.map((row, index) => sheetCard(row, `sheet-${index}`, false)),
  ];
}

const figureCell = (label, name) =>
  numberColumn(
    label,
    (row) => parseFloat(row[name]) || null,
    (row) => row[name] || UNKNOWN,
  );
const labelled = (label, text) => text != null && detail(`${label} ${text}`);
const subjectColumn = nameColumn("Where", "subject", (row) => [
  row.subject,
  row.gpu_uuid && detail(row.gpu_uuid),
  [labelled("PCI", row.bus_id), labelled("VBIOS", row.vbios), labelled("Serial", row.serial)],
]);
const evidenceColumn = (more = () => null) =>
  sourceColumn((row) => [evidenceId(row.evidence_id), more(row) && detail(more(row))], "Evidence");

/** Each part of a sheet: its title, and its columns unless it is a list of sentences. */
const SHEET_PARTS = {
  findings: [
    "Findings",
    subjectColumn,
    proseColumn("Finding", "severity", (row) => [
      [badge(row.severity), " ", strong(row.rule)],
      [html("div", {}, row.cause), labelled("Also", row.also)],
    ]),
    proseColumn("Observed", null, (row) => [row.observed, labelled("Expected:", row.expected)]),
    proseColumn("Remedy", null, (row) => [row.remedy, labelled("Ends with", row.ends_with)]),
    evidenceColumn((row) => row.evidence),
  ],
  gaps: ["To fill the gaps"],
  checklist: [
    "Checklist",
    nameColumn(
      "Check",
      "rule",
      (row) => [badge(row.outcome), " ", row.rule, labelled("GPU", row.gpus)],
    ),
    proseColumn("Observed", "observed"),
    proseColumn("Expected", "expected"),
    evidenceColumn((row) => row.test),
  ],
  waivers: ["Waivers"],
  promises: [
    "Against the figure sold",
    nameColumn("Outcome", null, (row) => badge(row.outcome)),
    proseColumn("Measured", null, (row) => [row.measured, row.why && detail(row.why)]),
    proseColumn("Sold", "sold"),
    evidenceColumn((row) => row.sold_result_id && resultSource(row.sold_result_id)),
  ],
  retracted: [
    "Retracted",
    nameColumn("File", "file"),
    textColumn("On", "on"),
    proseColumn("Reason", "reason"),
    evidenceColumn(),
  ],
  repairs: [
    "Before and after",
    subjectColumn,
    textColumn("Ended", "rule"),
    proseColumn("Before", null, (row) => [
      row.before,
      detail(evidenceId(row.evidence_id), ` ${row.evidence}`),
    ]),
    proseColumn("After", null, (row) => [row.after, detail(evidenceId(row.after_evidence_id))]),
  ],
  tests: [
    "Tests",
    nameColumn("Tool", "tool"),
    proseColumn("Tested", "tested"),
    figureCell("Load, s", "load_s"),
    figureCell("GPUs", "gpus"),
    figureCell("Least TOPS", "tops"),
    textColumn("In", "precision"),
    figureCell("Most °C", "temp_c"),
    figureCell("All-reduce, GB/s", "busbw_gb_per_s"),
    evidenceColumn(),
  ],
  cards: [
    "GPUs",
    nameColumn(
      "GPU",
      "gpu",
      (row) => [`GPU ${row.gpu ?? "?"}`, detail(row.gpu_uuid), labelled("Serial", row.serial)],
    ),
    textColumn("Verdict", null, (row) => badge(row.verdict)),
    figureCell("% of peak", "peak_pct"),
    figureCell("°C", "temp_c"),
    figureCell("MHz", "clock_mhz"),
    figureCell("Watts", "power_w"),
  ],
};

function sheetCard(row, id, hasCharts) {
  const sheet = JSON.parse(row.sheet);
  const { unverified, derived, trademark } = about.wording;
  const soldNotice = [unverified, derived, trademark].join(" ");
  const part = ([name, [title, ...columns]]) => {
    const [rows, isSold] = [sheet[name], name === "promises"];
    if (!rows.length) return null;
    const shape = { id: `${id}-${name}`, title, rows, columns, kind: name, owner: sheet.name };
    const extent = {
      first: name === "tests" ? 8 : 100,
      common: isSold ? { notice: soldNotice } : {},
    };
    return [
      html("h3", {}, title),
      columns.length ? table({ ...shape, ...extent }) : rows.map((text) => note(text)),
      isSold && note(soldNotice),
    ];
  };
  const card = section(
    id,
    [sheet.name, " ", badge(sheet.status)],
    null,
    facts(sheet.facts.map(({ label, value }) => [label, value])),
    sheet.notes.map((text) => notice(text)),
    Object.entries(SHEET_PARTS).map(part),
    hasCharts && [rateCharts(sheet), historyCharts(sheet)],
  );
  card.classList.add("sheet");
  return card;
}

/** Each figure's title and axis, and what tests must share to be joined by a line. */
const HISTORY = {
  tops: ["Speed", "TOPS of the slowest GPU", (test) => test.precision],
  temp_c: ["Temperature", "°C of the hottest GPU under load", () => null],
  busbw_gb_per_s: ["Bandwidth", "All-reduce, GB/s", (test) => `${test.gpus} GPUs`],
};

function historyCharts({ name, tests }) {
  return Object.entries(HISTORY).map(([figure, [title, yTitle, kind]]) => {
    const measured = tests.filter((test) => test[figure] != null).reverse();
    const series = [...grouped(measured, (test) => joined(test.tool, kind(test)))].map((
      [label, its],
      style,
    ) => ({
      label,
      style,
      points: its.map((test) => ({ x: Date.parse(day(test.tested)), y: Number(test[figure]) })),
    }));
    return valuesOf(measured, (test) => day(test.tested)).length > 1 && curveChart({
      ...{ id: `history-${figure}`, title: `${title} over time`, subtitle: name, series, yTitle },
      xTitle: "Day of the test",
      xAxis: dayAxis,
      // A narrower axis would make noise look like a trend.
      yAxis: (values, ...layout) => axis(values.flatMap((y) => [0.97 * y, 1.03 * y]), ...layout),
      marksEach: true,
    });
  });
}

function rateCharts({ name, server_name, cards }) {
  const verdictOf = (row) => cards.find((card) => card.gpu_uuid === row.gpu_uuid).verdict;
  return Object.entries(PEERS).map(([peers, description]) => {
    const rows = where(data.rates, { server_name, peers })
      .map((row) => ({ ...row, verdict: verdictOf(row) }));
    return rowChart({
      id: `rates-${peers}`,
      title: `Speed against ${description}`,
      subtitle: `${name}: each GPU in its weakest precision.`,
      axisTitle: "Share of their median, higher is better",
      suffix: "%",
      reference: 100,
      isDots: true,
      leastSpan: [90, 105],
      keys: ["pass", "warn", "fail"]
        .filter((verdict) => rows.some((row) => row.verdict === verdict))
        .map((verdict) => [verdict, `verdict: ${verdict}`]),
      rows: rows.map((row) => ({
        label: `GPU ${row.gpu_index}, ${row.precision.toUpperCase()}${
          row.verdict === "pass" ? "" : ` [${row.verdict}]`
        }`,
        value: row.share_pct,
        text: percent(row.share_pct),
        tone: row.verdict,
      })),
    });
  });
}
