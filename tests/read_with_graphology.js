// Print what Gephi Lite's parser reads from a GEXF file.
const Graph = require("graphology");
const gexf = require("graphology-gexf");
const text = require("fs").readFileSync(process.argv[2], "utf8");
console.log(JSON.stringify(gexf.parse(Graph, text).export()));
