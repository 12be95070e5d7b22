// Reads what `compressed` in drag.py has written.
async function unpack(packed) {
  const { body } = new Response(Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)));
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

