// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
// A flame graph: callers below, and each frame as wide as its share of the time.

const FLAME = { width: 1200, row: 16, character: 6.7, depthMax: 128, leastPercent: 0.1 };

function stackTree(stacks) {
	const frame = name => ({ name, percent: 0, callees: new Map() });
	const root = frame("all");

	for (const stack of stacks.filter(each => positive(each.percent))) {
		let node = root;

		root.percent += stack.percent;
		for (const name of list(stack.frames).slice(0, FLAME.depthMax).map(String)) {
			if (!node.callees.has(name))
				node.callees.set(name, frame(name));
			node = node.callees.get(name);
			node.percent += stack.percent;
		}
	}
	return root;
}

// Each frame with its place, in percent. What is too narrow to see at this zoom is left out.
function layOut(node, start, depth, least, placed) {
	placed.push({ node, start, depth });
	for (const callee of [...node.callees.values()].sort((a, b) => d3.ascending(a.name, b.name))) {
		if (callee.percent >= least)
			layOut(callee, start, depth + 1, least, placed);
		start += callee.percent;
	}
	return placed;
}

// Warm and steady for a name, and blue for what has no function's name, such as "[waiting]".
function frameColour(name) {
	const hash = [...name.slice(0, 64)].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) % 997, 0);

	return d3.hsl(name.startsWith("[") ? 205 : 12 + hash % 38, 0.85, 0.66 + (hash % 5) * 0.025);
}

function fitted(name, width) {
	const room = Math.floor((width - 6) / FLAME.character);

	if (name.length <= room)
		return name;
	return room < 3 ? "" : `${name.slice(0, room - 1)}…`;
}

function drawFlames(svg, root, focus) {
	const frames = layOut(focus, 0, 0, focus.percent * FLAME.leastPercent / 100, []);
	const height = (d3.max(frames, frame => frame.depth) + 1) * FLAME.row;
	const x = d3.scale.linear().domain([0, focus.percent]).range([0, FLAME.width]);

	svg.attr("viewBox", `0 0 ${FLAME.width} ${height}`).selectAll("*").remove();
	const group = svg.selectAll("g").data(frames).enter().append("g").attr("class", "frame")
		.attr("transform", ({ start, depth }) =>
			`translate(${x(start)},${height - (depth + 1) * FLAME.row})`)
		.on("click", ({ node }) => drawFlames(svg, root, node === focus ? root : node));

	group.append("title").text(({ node }) => `${node.name}: ${percent(node.percent)}`);
	group.append("rect").attr({
		width: ({ node }) => x(node.percent),
		height: FLAME.row,
		fill: ({ node }) => frameColour(node.name),
	});
	group.append("text").attr({ x: 3, y: FLAME.row - 4 })
		.text(({ node }) => fitted(node.name, x(node.percent)));
}

function flameGraph(parent, stacks) {
	const root = stackTree(stacks);

	if (!root.percent) {
		say(parent, "This profile has no stacks.", "faint");
		return;
	}
	drawFlames(parent.append("svg").attr("aria-label", "flame graph"), root, root);
	say(parent, "Click a frame to widen it, and the bottom one to go back.", "faint");
}
