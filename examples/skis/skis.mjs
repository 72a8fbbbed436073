// A port of BreakEven in skis.py. It answers each line of JSON with one line.
import { createInterface } from "node:readline";

let price, days;

function answer(message) {
  if (message.event === "hello") return { protocol: 1, algorithms: ["skis:BreakEven"] };
  if (message.event === "start") {
    [price, days] = [message.setting.price, 0];
    return {};
  }
  if (message.request === "rest" || days === price) return { decision: null };
  return { decision: ++days < price ? "rent" : "buy" };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
