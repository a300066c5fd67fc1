// Prints each subtask's score and number of tests as Hydro reads them. The argument is a problem's testdata folder.
const fs = require("fs");
const path = require("path");
const yaml = require("js-yaml");
const readCases = require("@hydrooj/utils/lib/cases").default;
const { normalizeSubtasks } = require("@hydrooj/utils/lib/common");

function checkFile(name) {
  const file = path.join(process.argv[2], name);
  fs.accessSync(file);
  return file;
}

readCases(yaml.load(fs.readFileSync(checkFile("config.yaml"), "utf8")), checkFile).then((config) => {
  const subtasks = normalizeSubtasks(config.subtasks, checkFile, config.time, config.memory);
  console.log(subtasks.map(({ score, type, cases }) => `${score} ${type} ${cases.length} ${cases[0].time} ${cases[0].memory}`).join(", "));
});
