// Prints what each function returns or throws.
module.exports = function attempt(...actions) {
  for (const action of actions) {
    try {
      console.log(action());
    } catch (error) {
      console.log(error.name, error.code, error.message);
    }
  }
};
