-- The requests are put together before the clock starts, so that wrk takes as little of the machine as it can.
-- Each line of the file is a method, a path, a token and a body, with tabs between them.
local requests, sent = {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local method, path, token, body = line:match("([^\t]*)\t([^\t]*)\t([^\t]*)\t(.*)")
    requests[#requests + 1] = wrk.format(method, path, token ~= "" and { authorization = token } or {}, body ~= "" and body or nil)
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
