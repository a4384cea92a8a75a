const ROW_HEIGHT_PX = 20;

// Shows each section's chosen table, and draws its charts from that choice's points.
for (const section of document.querySelectorAll(".figure")) {
  const chooser = section.querySelector("select");
  const views = [];
  const show = () => {
    const chosen = chooser ? chooser.selectedIndex : 0;
    section.querySelectorAll(".choice").forEach((table, index) => (table.hidden = index !== chosen));
    const values = points[section.id][chosen];
    const charts = [...section.querySelectorAll(".chart")];
    // All are hidden or shown before any is drawn, as each takes the width that is left for it.
    for (const chart of charts) {
      chart.hidden = values.every((point) => point[chart.dataset.field] == null);
    }
    charts.forEach(async (chart, index) => {
      views[index]?.finalize();
      if (chart.hidden) return;
      const data = { values: structuredClone(values) };
      const drawn = values.filter((point) => point[chart.dataset.field] != null);
      const height = ROW_HEIGHT_PX * new Set(drawn.map((point) => point.label)).size;
      const options = { renderer: "svg", actions: false };
      views[index] = await vegaEmbed(chart, { ...specs[section.id][index], data, height }, options);
    });
  };
  chooser?.addEventListener("change", show);
  show();
}
