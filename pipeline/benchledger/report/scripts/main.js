// Shows the view that the address names, and shows it again whenever that or the screen changes.

const PRINT_WIDTH_PX = 700;
const PARTS = {
  today: () => [rejectedSection()],
  choosing: () => [
    ...rankingSections(),
    trainingSection(),
    rentSection(),
    curvePlanSection(),
    servingSection(),
    loadgenSection(),
    saibSection(),
  ],
  accepting: acceptingPart,
  round: () => [...(data.rounds.length ? roundPart() : []), trainingDigest()],
};
const root = document.documentElement;
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const partLinks = [...document.querySelectorAll("a[data-part]")];
let shownView;

function rejectedSection() {
  const rows = data.rejected_inputs;
  if (!rows.length) return null;
  const title = "Rejected inputs";
  const cut = rows[0].problems > rows.length &&
    ` These are the latest ${number(rows.length)} of ${number(rows[0].problems)} problems.`;
  return section(
    "rejected",
    title,
    [
      "These files or rows are in no figure. ",
      command("retract ID"),
      " clears an upload from the list.",
      cut,
    ],
    table({
      id: "rejected",
      title,
      rows,
      first: 10,
      columns: [
        nameColumn("File", "file_name"),
        figureColumn("Row", "source_row"),
        proseColumn("Reason", "reason"),
        // The input is an upload, or a release by its name.
        sourceColumn((row) =>
          /^[0-9a-f]{16}$/.test(row.input_id) ? evidenceId(row.input_id) : row.input_id
        ),
      ],
    }),
  );
}

function contents(sections) {
  const link = (each) => viewLink({ at: each.id }, each.querySelector("h2").textContent);
  return html(
    "nav",
    { class: "contents", "aria-label": `From “${sections[0].querySelector("h2").textContent}”` },
    sections.slice(1).map(link),
  );
}

function showAges() {
  for (const each of document.querySelectorAll("[data-age-of]")) {
    each.textContent = age(each.dataset.ageOf);
  }
  const isOld = (moment) => Date.now() - Date.parse(moment) > about.stale_after_hours * HOUR_MS;
  for (const each of document.querySelectorAll("[data-if-old]")) {
    each.hidden = !isOld(each.dataset.ifOld);
  }
}

function render() {
  choices = new URLSearchParams(location.hash.slice(1));
  barrenFilters.clear();
  const parts = partLinks.map((link) => link.dataset.part);
  const part = parts.includes(choices.get("part")) ? choices.get("part") : "today";
  const isDark = choices.has("theme") ? choices.get("theme") === "dark" : darkSystem.matches;
  root.dataset.theme = isDark ? "dark" : "light";
  const theme = document.getElementById("theme");
  theme.textContent = isDark ? "Light" : "Dark";
  theme.onclick = () => choose({ theme: isDark ? "light" : "dark" });
  showAges();

  const gauge = document.getElementById("gauge");
  medium.chartWidth = medium.isPrinting
    ? PRINT_WIDTH_PX
    : Math.max(Math.floor(gauge.clientWidth), 200);
  for (const link of partLinks) {
    link.href = address({ part: link.dataset.part, server: null, sheets: null });
    link.ariaCurrent = link.dataset.part === part ? "page" : null;
  }
  // The lead's links were written with the page. They open their own view, in the chosen theme.
  for (const link of document.querySelectorAll("a[data-view]")) {
    link.href = `#${link.dataset.view}${
      choices.has("theme") ? `&theme=${root.dataset.theme}` : ""
    }`;
  }
  for (const element of document.querySelectorAll(".part")) {
    element.hidden = part !== "all" && element.id !== part;
    const sections = element.hidden ? [] : PARTS[element.id]().filter(Boolean);
    const hasContents = sections.length > 3 && element.id !== "accepting";
    patch(
      element.querySelector(".drawn"),
      html("div", { class: "drawn" }, hasContents && contents(sections), sections),
    );
  }
  // A vendor's sheet says nothing of the rest of the warehouse.
  root.toggleAttribute(
    "data-sheet",
    part === "accepting" && (choices.has("server") || choices.has("sheets")),
  );
  const name = root.hasAttribute("data-sheet") && choices.get("server");
  document.title = joined(
    name && visible(name),
    partLinks[parts.indexOf(part)].textContent,
    "Benchledger report",
  );
}

/** After a link or Back: a new view starts at its top, or at the section that the address names. */
function arrive() {
  render();
  const view = ["part", "server", "sheets"].map((name) => choices.get(name)).join();
  const target = document.getElementById(choices.get("at"));
  const isNew = shownView != null && view !== shownView;
  shownView = view;
  if (history.state?.isVisited) return; // the browser returns to where the reader was
  history.replaceState({ isVisited: true }, "");
  if (target) target.scrollIntoView();
  else if (isNew) scrollTo(0, 0);
  const start = target ?? (isNew && document.querySelector("main"));
  if (start) {
    start.tabIndex = -1;
    start.focus({ preventScroll: true });
  }
}

function setPrinting(isPrinting) {
  medium.isPrinting = isPrinting;
  render();
}

await unpack(document.querySelector("script.packed"));
root.classList.add("scripted");
arrive();
addEventListener("hashchange", arrive);
// A link to the address that is open already changes nothing, so nothing would scroll.
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.href === location.href) {
    document.getElementById(choices.get("at"))?.scrollIntoView();
  }
});
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
addEventListener(
  "resize",
  () => Math.floor(document.getElementById("gauge").clientWidth) !== medium.chartWidth && render(),
);
darkSystem.addEventListener("change", render);
document.addEventListener("visibilitychange", showAges);
document.getElementById("print").onclick = () => print();
root.dataset.readyMs = Math.round(performance.now());
