// ESLint's own formats print absolute paths.
module.exports = (results) =>
  results
    .flatMap((result) => result.messages)
    .map(({ line, column, ruleId, message }) => `${line}:${column} ${ruleId} ${message}`)
    .join('\n');
