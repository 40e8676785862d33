export const bytes = (text) => new TextEncoder().encode(text);

/** A readable of the chunks of an iterable, which are taken only as they are read. */
export function source(chunks) {
  const iterator = chunks[Symbol.iterator]();
  return new ReadableStream(
    {
      pull(controller) {
        const { done, value } = iterator.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

export function* repeat(chunk, times = Number.POSITIVE_INFINITY) {
  for (let count = 0; count < times; count++) yield chunk;
}

/** All the text of a readable, and the error that ended it, if one did. */
export async function drain(readable) {
  const decoder = new TextDecoder();
  let text = "";
  try {
    for await (const chunk of readable) text += decoder.decode(chunk, { stream: true });
    return { text };
  } catch (error) {
    return { text, error };
  }
}

/** Lets everything that can happen without a reader happen. */
export const settle = () => new Promise((resolve) => setTimeout(resolve, 20));
