export default [{ rules: { 'no-var': 'error', 'no-undef': 'warn', 'prefer-const': 'error', curly: 'error' } }];
