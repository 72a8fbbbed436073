const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const [command, ...args] = workspace.getConfiguration("deltaphi").get("command");
  client = new LanguageClient("deltaphi", { command, args }, { documentSelector: [{ language: "deltaphi" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
