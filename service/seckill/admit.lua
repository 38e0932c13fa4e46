-- Admits one buyer, or says why not. Redis runs a script to its end before any other command,
-- so nobody can come between the checks and the writes, and no lock is needed.
local stockKey, buyersKey, streamKey = KEYS[1], KEYS[2], KEYS[3]
local orderId, userId, sale, maxWaiting, ttl = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]

-- The Stream holds only the orders that are not stored yet. If the database falls behind, we stop adding to it.
if redis.call("XLEN", streamKey) >= maxWaiting then
  return "busy"
end

local stock = tonumber(redis.call("GET", stockKey) or "")
if not stock then
  return "not loaded"
end
if stock <= 0 then
  return "sold out"
end
if redis.call("SISMEMBER", buyersKey, userId) == 1 then
  return "already bought"
end

-- Redis does not undo a script that fails halfway, so the write that an old Redis lacks comes first.
local entryId = redis.call("XADD", streamKey, "*", "id", orderId, "userId", userId, "sale", sale)
redis.call("DECR", stockKey)
redis.call("SADD", buyersKey, userId)

-- The writes above may have created these two keys.
redis.call("EXPIRE", streamKey, ttl)
redis.call("EXPIRE", buyersKey, ttl)
return entryId
