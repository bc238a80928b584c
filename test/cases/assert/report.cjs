/** Prints how each of some assertions ends. */
module.exports = async function report(...assertions) {
  for (const assertion of assertions) {
    try {
      await assertion();
      console.log('passes');
    } catch ({ code, name, operator, generatedMessage, message }) {
      console.log(`[${code ?? name} ${operator} ${generatedMessage}] ${message}`);
    }
  }
};
