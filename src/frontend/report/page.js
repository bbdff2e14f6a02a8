"use strict";
// Whatever comes from the log enters the page as text nodes, and never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

const rounded = (value, digits) => value === null ? "not finite" : String(Number(value.toPrecision(digits)));

function table(rows) {
    return element("table", {}, ...rows.map(([name, ...cells]) =>
        element("tr", {}, element("th", {}, name), ...cells.map(cell => element("td", {}, cell)))));
}

function addPlot(plots, series) {
    const error = series.error === null ? "" : ` ± ${rounded(series.error, 2)}`;
    const summary = ` mean ${rounded(series.mean, 7)}${error}, deviation ${rounded(series.deviation, 3)}`;
    const area = element("div", {className: "plot"});
    plots.append(element("figure", {},
        element("figcaption", {}, element("b", {}, series.name), element("br", {}), element("span", {}, summary)), area));
    const label = value => rounded(value, 7);
    return () => new Dygraph(area, series.points, {
        labels: ["x", "value"], colors: ["#1668b8"], strokeWidth: 1.3, gridLineColor: "#e3e7ec", axisLineColor: "#8893a1",
        drawPoints: series.points.length < 40, axisLabelFontSize: 11, rightGap: 24, valueFormatter: label,
        axes: {y: {axisLabelWidth: 64, axisLabelFormatter: label}},
        underlayCallback: (canvas, frame, graph) => {
            canvas.fillStyle = "#d98e00";
            canvas.fillRect(frame.x, graph.toDomYCoord(series.mean), frame.w, 1);
        },
    });
}

function fill(section, run) {
    if (run.drift) {
        const caveat = run.drift.conserved ? "" : " It is conserved only without thermostat, barostat or outside work.";
        section.append(element("h3", {}, "Energy drift"), element("p", {},
            `${run.drift.name} changes by ${rounded(run.drift.slope, 3)} per unit of ${run.axis}, by a straight-line fit.${caveat}`));
    }
    if (run.series.length > 0) {
        const plots = element("div", {className: "plots"});
        section.append(element("h3", {}, `Series against ${run.axis}`), element("p", {className: "note"},
            `Means are of the last ${run.rows - run.skipped} of ${run.rows} rows, in the log's units. ` +
            "Errors come from block averages, and need eight rows. Drag to zoom, and double-click to go back."), plots);
        run.series.map(series => addPlot(plots, series)).forEach(draw => draw());
    }
    const total = run.stages.reduce((sum, [, seconds]) => sum + seconds, 0);
    if (total > 0) {
        section.append(element("h3", {}, "Where the time went"), table(run.stages.map(([name, seconds]) =>
            [name, element("meter", {value: seconds / total}), `${(100 * seconds / total).toFixed(1)}%`, `${seconds} s`])));
    }
    section.append(element("h3", {}, "Settings"), table(run.settings));
}

document.title = `${data.title} - Brisk`;
document.querySelector("h1").append(data.title);
const main = document.querySelector("main");
main.append(data.warnings.length === 0 ? element("p", {className: "note"}, "There are no warnings.")
    : element("ul", {className: "warnings"}, ...data.warnings.map(warning => element("li", {}, warning))));
data.runs.forEach((run, index) => {
    const state = run.finished ? "finished" : "not finished";
    const section = element("details", {}, element("summary", {}, `Run ${index + 1}: ${run.rows} rows, ${state}`));
    main.append(section);
    // A script may loop over thousands of runs, so earlier ones are drawn when they are opened.
    if (index >= data.runs.length - 3) {
        section.open = true;
        fill(section, run);
    } else {
        section.addEventListener("toggle", () => fill(section, run), {once: true});
    }
});
