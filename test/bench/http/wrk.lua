-- Takes a method and a body after `--`, and ends with a line of counts for tools/bench.
function init(args)
  wrk.method = args[1]
  wrk.body = args[2]
end

function done(summary)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, summary.bytes, summary.duration, failures)
end
