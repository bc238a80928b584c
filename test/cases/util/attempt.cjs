/** Prints what a function returns, or the error that it throws. */
module.exports = function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};
