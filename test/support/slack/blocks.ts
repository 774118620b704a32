/** Reads a message as Slack would: what it shows, whom it notifies, and which limits it breaks. */

const decode = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const STYLED = /(?<![\p{L}\p{N}])([*_~`])(\S(?:[^\n]*?\S)??)\1(?![\p{L}\p{N}])/gu;

/** The strictest reading of an undocumented limit, past which Slack answers `msg_blocks_too_long`. */
const MESSAGE_BYTES = 13_200;

export function readMessage({ text = "", blocks = [], link_names = false, parse = "none" }) {
  const seen = { text: "", buttons: [], links: [], pings: [], faults: [] };
  const check = (holds, fault) => holds || seen.faults.push(fault);
  const sized = (value, most, name) => {
    check(value?.length >= 1 && value.length <= most, `${name} must hold 1 to ${most}, not ${value?.length}`);
    check(typeof value !== "string" || value.isWellFormed(), `${name} has half a surrogate pair`);
    return value ?? "";
  };

  function mrkdwn(source, verbatim, links = seen.links) {
    if (!verbatim) seen.pings.push(...[...source.matchAll(/(?<!\w)@(\w+)/g)].map((match) => match[1]));
    check(!/[<>]/.test(source.replace(/<[^<>]+>/g, "")), `unescaped angle bracket in ${source}`);
    const shown = source.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target, label) => {
      if (/^[@!]/.test(target)) {
        seen.pings.push(target.slice(1));
        return `@${target.slice(1)}`;
      }
      links.push(decode(target));
      return label ?? target;
    });
    return decode(shown.replace(STYLED, "$2").replace(/:(smile|100|x):/g, "\u{1F642}"));
  }

  function textObject(object, most, name, plainOnly = false) {
    const source = sized(object?.text, most, name);
    if (object?.type === "plain_text") return decode(source);
    check(object?.type === "mrkdwn" && !plainOnly, `${name} has the wrong text type`);
    return mrkdwn(source, object?.verbatim === true);
  }

  function inline(element) {
    if (element.type === "text") return sized(element.text, MESSAGE_BYTES, "rich text");
    if (element.type === "link") {
      seen.links.push(sized(element.url, 3000, "link address"));
      return sized(element.text ?? element.url, MESSAGE_BYTES, "link label");
    }
    const target = { user: element.user_id, broadcast: element.range, usergroup: element.usergroup_id }[element.type];
    check(target, `unknown rich text element ${element.type}`);
    seen.pings.push(target);
    return `@${target}`;
  }

  function richText(element) {
    check(element.elements?.length > 0, `empty ${element.type}`);
    if (element.type === "rich_text_list") {
      check(["bullet", "ordered"].includes(element.style), "a list needs a style");
      return element.elements.map((item) => `• ${richText(item)}`).join("\n");
    }
    check(/^rich_text_(section|quote|preformatted)$/.test(element.type), `unknown element ${element.type}`);
    return element.elements.map(inline).join("");
  }

  function readBlock(block) {
    if (block.block_id !== undefined) sized(block.block_id, 255, "block_id");
    switch (block.type) {
      case "header":
        return textObject(block.text, 150, "header", true);
      case "section":
        return textObject(block.text, 3000, "section");
      case "context":
        return [...sized(block.elements, 10, "context")].map((item) => textObject(item, 3000, "context")).join(" ");
      case "rich_text":
        check(block.elements.length > 0, "empty rich_text");
        return block.elements.map(richText).join("\n");
      case "actions":
        for (const button of sized(block.elements, 25, "actions")) {
          if (button.value !== undefined) sized(button.value, 2000, "button value");
          check([undefined, "primary", "danger"].includes(button.style), "unknown button style");
          sized(button.action_id, 255, "action_id");
          seen.buttons.push({ label: textObject(button.text, 75, "button label", true), element: button });
        }
        check(new Set(block.elements.map((b) => b.action_id)).size === block.elements.length, "repeated action_id");
        return "";
      default:
        check(false, `unknown block ${block.type}`);
        return "";
    }
  }

  check(blocks.length <= 50, `${blocks.length} blocks`);
  check(text.isWellFormed(), "text has half a surrogate pair");
  // Beside blocks, `text` shows only in notifications, but its mentions still count.
  const fallback = mrkdwn(text, !link_names && parse !== "full", blocks.length > 0 ? [] : seen.links);
  seen.text = blocks.length > 0 ? blocks.map(readBlock).filter(Boolean).join("\n") : fallback;
  check(Buffer.byteLength(JSON.stringify(blocks)) <= MESSAGE_BYTES, "msg_blocks_too_long");
  return seen;
}
