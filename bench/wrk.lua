-- The requests are put together before the clock starts, so that wrk takes as little of the machine as it can.
local requests, sent = {}, 0

function init(args)
  for id in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("GET", "/shop/" .. id)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local e = summary.errors
  print("RESULT", summary.requests, e.status, e.connect + e.read + e.write + e.timeout,
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000)
end
