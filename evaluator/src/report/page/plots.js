// The plots come drawn, as the SVG files that `--plots` writes. The page shows them and saves them unchanged.

function plotFigure({ file, svg: source }) {
  const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const save = {
    href: `data:image/svg+xml,${encodeURIComponent(source)}`,
    download: file,
    "aria-label": `Save ${file}`,
  };
  return html("figure", { class: "card" }, drawing, html("a", save, "Save SVG"));
}
