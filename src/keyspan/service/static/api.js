// Requests to the server. The token comes from the part of the address that is never sent.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(method, path, parameters = {}, body = undefined, type = undefined) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(type && { "Content-Type": type }),
  };
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(pairs)}`, { method, headers, body });
  } catch {
    throw new Refusal("keyspan does not answer. Start it again.", 0);
  }
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  const message = Array.isArray(detail) ? detail.map((one) => one.msg).join(". ") : detail;
  throw new Refusal(message, response.status);
}

export const get = async (path, parameters) => (await request("GET", path, parameters)).json();

export async function send(method, path, body = {}) {
  return (await request(method, path, {}, JSON.stringify(body), "application/json")).json();
}

export async function upload(path, file, parameters) {
  return (await request("POST", path, { name: file.name, ...parameters }, file)).json();
}

/** Saves the answer as a file, and gives its name and the server's warnings. */
export async function download(path, body) {
  const response = await request("POST", path, {}, JSON.stringify(body), "application/json");
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").split('"')[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return [link.download, JSON.parse(response.headers.get("X-Warnings"))];
}
