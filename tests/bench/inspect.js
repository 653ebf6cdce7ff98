// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
// Appended to a report: leaves what the browser drew in an attribute, as JSON in base64.
{
	const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
	const texts = (selector, parent) => all(selector, parent).map(each => each.textContent);
	const frames = () => all(".frame").map(frame => [
		frame.querySelector("title").textContent.replace(/: [\d.]+%$/, ""),
		Math.round(100 * frame.querySelector("rect").getBoundingClientRect().width /
			frame.ownerSVGElement.getBoundingClientRect().width),
	]);
	const found = {
		title: document.title,
		text: texts("header, #answers, #plots, #flames, #tables, footer").join("\n"),
		failures: texts(".failure"),
		answers: texts(".answer"),
		plots: all("#plots section").map(plot => ({
			title: texts("h2", plot)[0],
			lines: all(".series", plot).length,
			points: all("circle", plot).length,
			marks: texts(".mark text", plot),
		})),
		rows: all("tbody").map(body => body.rows.length),
		frames: frames(),
		brokenShapes: all("svg").filter(svg => /NaN|Infinity/.test(svg.outerHTML)).length,
		// The page has three scripts, and this is the fourth.
		foreign: all("img, b").length + all("script").length - 4,
		requests: all("[src], [href]").length + performance.getEntriesByType("resource").length,
		overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
	};

	all(".frame")[2]?.dispatchEvent(new MouseEvent("click"));
	found.zoomed = frames();
	document.body.dataset.found = btoa(unescape(encodeURIComponent(JSON.stringify(found))));
}
