// Names and times as the editor shows them. A name comes from a binary or a
// profile, so it must stay text wherever VS Code would read markup into it.

/** The last part of a path or URL. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** Names a file, with its folder if another of the files has that name too, as Rust's mod.rs often does. */
export function fileName(path: string, among: readonly string[]): string {
  const name = baseName(path);
  const isShared = among.some((other) => other !== path && baseName(other) === name);
  return isShared ? path.split(/[\\/]/).slice(-2).join("/") : name;
}

/** Names a group of profiles by its first. */
export function groupName(paths: readonly string[]): string {
  const name = baseName(paths[0] ?? "");
  return paths.length > 1 ? `${name} +${paths.length - 1}` : name;
}

export function ago(time: Date, now: Date): string {
  const minutes = Math.floor((now.getTime() - time.getTime()) / 60_000);
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < 1) {
    return "just now";
  }
  if (minutes < 60) {
    return words.format(-minutes, "minute");
  }
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? words.format(-hours, "hour") : words.format(-Math.floor(hours / 24), "day");
}

/** For status bar items and quick picks, which draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** For notifications, which turn `[label](target)` into a link, even to a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
