// Prints what a call returns or throws.
module.exports = (call) => {
  const label = String(call).slice('() => '.length).replace(/\s+/g, ' ').trim();
  try {
    console.log(label, '->', call());
  } catch (error) {
    console.log(label, 'throws', error.name, error.code, JSON.stringify(error.message));
  }
};
