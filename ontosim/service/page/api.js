import { byId } from "./dom.js";

// With no body it is a GET. A File is sent as it is, and anything else as JSON.
export async function call(route, body, query = {}) {
  const headers = {};
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value}`;
  const isJson = body && !(body instanceof File);
  if (isJson) headers["Content-Type"] = "application/json";
  const given = Object.entries(query).filter(([, value]) => value);
  const response = await fetch(`v1/${route}?${new URLSearchParams(given)}`, {
    method: body ? "POST" : "GET",
    headers,
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("The server does not answer. Check that it is running.");
  });
  if (response.status === 401) {
    byId("access").hidden = false;
    throw new Error(byId("token").value ? "That token is wrong." : "Enter the token above.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}
