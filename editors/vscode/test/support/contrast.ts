type Channels = number[];

/** Paints a colour, as getComputedStyle spells it, over another. */
function over(below: Channels, color: string): Channels {
  const channels = color.match(/[\d.]+/g)?.map(Number) ?? [];
  const alpha = channels[3] ?? 1;
  return below.map((channel, i) => channel * (1 - alpha) + (channels[i] ?? NaN) * alpha);
}

function luminance(channels: Channels): number {
  const linear = (c: number) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  return [0.2126, 0.7152, 0.0722].reduce(
    (sum, weight, i) => sum + weight * linear((channels[i] ?? NaN) / 255),
    0,
  );
}

/** WCAG's contrast ratio of text on some layers of background, the lowest first. */
export function contrast(text: string, layers: string[]): number {
  const background = layers.reduce(over, [0, 0, 0]);
  const both = [luminance(background), luminance(over(background, text))];
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}
