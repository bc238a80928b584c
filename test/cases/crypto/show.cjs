/** Prints what each function returns, or the error that it throws. */
module.exports = (...attempts) => {
  for (const attempt of attempts) {
    try {
      console.log(attempt());
    } catch ({ name, code, message }) {
      console.log(name, code, message);
    }
  }
};
