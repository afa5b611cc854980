/** Reads a module of the package in a browser. */
export async function fetchWasm(url: URL): Promise<Response | Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  return response;
}
