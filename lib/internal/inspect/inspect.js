export function inspect(value, _options) {
  return Error.isError(value) ? value.stack : String(value);
}
