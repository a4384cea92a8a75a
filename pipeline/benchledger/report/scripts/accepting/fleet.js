// Accepting: each order's progress, and the fleet at a glance.

const STATUSES = ["accepted", "untested", "refused", "retired"];
const serverName = (server) => server.hostname ?? server.server_name;
const serverHardware = (server) => (server.gpus ? hardware(server, server.gpus) : "No GPU tested");
const statusCounts = (servers) =>
  STATUSES.map((status) => [status, where(servers, { status }).length])
    .filter(([status, count]) => count || status !== "retired");
const countsText = (counts) =>
  counts
    .filter(([, count]) => count)
    .map(([status, count]) => `${number(count)} ${status}`)
    .join(", ");

function acceptingPart() {
  if (choices.get("part") === "accepting") {
    if (choices.has("server")) return serverView(choices.get("server"));
    if (choices.has("sheets")) return sheetsView();
  }
  return [ordersSection(), glanceSection(), serversSection(), watchSection()];
}

function sinceSigning(signoff) {
  const reason = signoff.reason ? ` (${signoff.reason})` : "";
  const signed = `Signed by ${signoff.signed_by} on ${day(signoff.signed_at)}${reason}.`;
  const since = signoff.changes ? "Since then:" : "Nothing has changed since.";
  return [detail(`${signed} ${since}`), (signoff.changes ?? []).map((change) => detail(change))];
}

function ordersSection() {
  if (!data.orders.length) return null;
  const progress = (order) => {
    const counts = STATUSES.map((status) => [status, order[status]]).filter(([, count]) => count);
    const parts = counts.map(([status, count]) =>
      html("span", { class: STATUS_TONES[status], style: `flex: ${count}` })
    );
    return [
      html("div", { class: "progress" }, parts),
      detail(countsText(counts)),
      order.with_waivers > 0 && detail(`${number(order.with_waivers)} with a waiver`),
      order.problem && detail(`Its table is incomplete (${order.problem}).`),
      where(data.signoffs, { order_name: order.order_name }).map(sinceSigning),
    ];
  };
  const standing = (order) =>
    order.is_accepted
      ? badge("accepted")
      : html("span", { class: `badge ${order.refused ? "fail" : "warn"}` }, "hold");
  const servers = (order) => ({
    order: order.order_name,
    status: null,
    "fleet.chip": null,
    find: null,
    at: "fleet",
  });
  return section(
    "orders",
    "Orders",
    "An order is accepted when every server in it is.",
    table({
      id: "orders",
      title: "Orders",
      rows: data.orders,
      first: 8,
      columns: [
        nameColumn(
          "Order",
          "order_name",
          (order) => [viewLink(servers(order), order.order_name), detail(order.vendor)],
        ),
        textColumn("Status", (order) => Number(order.is_accepted), standing),
        figureColumn("Servers", "servers"),
        proseColumn("Progress", (order) => order.accepted / (order.servers || 1), progress),
        sourceColumn((order) => evidenceId(order.upload_id)),
      ],
    }),
  );
}

function glanceSection() {
  const counts = statusCounts(data.servers);
  const byChip = grouped(sortedBy(data.servers, "accelerator"), "accelerator");
  const tile = ([status, count]) => [
    status[0].toUpperCase() + status.slice(1),
    count,
    count ? STATUS_TONES[status] : null,
  ];
  return section(
    "glance",
    "The fleet at a glance",
    "A server is accepted when every check on its list has passed, or a person has waived it.",
    tiles([["Servers", data.servers.length], ...counts.map(tile)]),
    rowChart({
      id: "glance",
      title: "Servers by chip",
      subtitle: `${countsText(counts)}.`,
      axisTitle: "Servers",
      isCounts: true,
      keys: counts.map(([status]) => [STATUS_TONES[status], status]),
      rows: [...byChip].map(([chip, servers]) => ({
        label: `${chip ?? "Chip not known"}: ${countsText(statusCounts(servers))}`,
        value: servers.length,
        text: number(servers.length),
        parts: statusCounts(servers).map(([status, value]) => ({
          value,
          tone: STATUS_TONES[status],
        })),
      })),
    }),
  );
}

/** The servers that the filters keep, which are also those that get a sheet. */
function chosenServers() {
  const search = textBox("find", "Name contains", { type: "search" });
  const typed = search.value.trim().toLowerCase();
  const keeps = (server) =>
    `${server.hostname ?? ""} ${server.server_name}`.toLowerCase().includes(typed);
  const filters = [
    { ...search, keeps },
    filter("status", "Status", data.servers, "status"),
    (data.orders.length > 0 || choices.has("order")) &&
    filter("order", "Order", data.servers, "order_names"),
    filter("fleet.chip", "Chip", data.servers, "accelerator"),
  ].filter(Boolean);
  return { filters, servers: kept(data.servers, ...filters) };
}

function serversSection() {
  const { filters, servers } = chosenServers();
  const held = heldOf(servers).length;
  const name = (server) => [
    viewLink({ part: "accepting", server: server.server_name }, serverName(server)),
    detail(server.order_names.join(", ")),
  ];
  const why = (server) => [
    server.rules_tripped.join(", ") || null,
    [...server.notes, ...server.caveats].map((each) => detail(each)),
  ];
  const tested = (server) => (server.tested_at ? day(server.tested_at) : "never");
  return section(
    "fleet",
    "Servers",
    "Worst first. Each name leads to its checklist.",
    controls(...filters),
    held > 0 &&
      screenNote(viewLink(
        { part: "accepting", sheets: "held" },
        `Sheets for the vendor: ${counted(held, "server")} not accepted`,
      )),
    table({
      id: "fleet",
      title: "Servers",
      rows: servers,
      first: Math.max(15, Math.min(held, 100)),
      columns: [
        nameColumn("Server", serverName, name),
        textColumn("Status", "status", (server) => badge(server.status)),
        textColumn("GPUs", "accelerator", serverHardware),
        { ...textColumn("Tested", "tested_at", tested), kind: "date" },
        proseColumn("Why", (server) => server.rules_tripped.join() || null, why),
        sourceColumn((server) =>
          evidenceIds(server.report_ids?.slice(0, 2), server.report_ids?.length)
        ),
      ],
    }),
  );
}

function watchSection() {
  const rows = data.servers.filter((server) =>
    server.to_watch.length && server.status !== "retired"
  );
  return rows.length > 0 && section(
    "watch",
    "To watch",
    "Steady drift, which holds no server back.",
    table({
      id: "watch",
      title: "To watch",
      rows,
      columns: [
        nameColumn(
          "Server",
          serverName,
          (server) =>
            viewLink({ part: "accepting", server: server.server_name }, serverName(server)),
        ),
        proseColumn("Drift", null, (server) => server.to_watch.join("; ")),
      ],
    }),
  );
}
