openapi: 3.0.3
info:
  title: shopreview
  version: "1"
  description: |
    Every reply is `{"success":true,"data":…}` or `{"success":false,"errorMsg":"…","code":"…"}`.
    Null fields are left out. Times are on the database's clock, with no zone. A voucher's money is in fen.

    **Input.** A body is one JSON object of at most 64 KB, in UTF-8 (or UTF-16 with a byte order mark).
    Spaces around text are dropped. An unknown or repeated field is refused; a read-only one is ignored,
    so an object can be sent back as it was read. In an update, an absent or null field keeps its value.

    A number may be in quotes, and `80.0` is the integer 80. `avg_price` and `AvgPrice` both mean `avgPrice`.
    HEAD works wherever GET does.

    **The pages' dialect.** Every path that has an envelope, except `/healthz` and `/readyz`, is also served under `/api`,
    for the course's pages. The course's own nginx strips that prefix, so any request that a browser's script sends
    gets the same dialect, unless it has the header `X-Dialect: plain`. In that dialect:
    - a 4xx other than 401 becomes a 200 with `success:false`, a Chinese `errorMsg` and no `code`;
    - a missing user or profile is a success with no `data`;
    - a review's `content` is HTML-escaped, with `<br>` for line breaks, and so is its `title` in `/blog/of/user`.
servers:
  - url: http://127.0.0.1:8081

paths:
  /shop/{id}:
    get:
      summary: One shop, from the cache
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Shop" }
        "304": { description: The ETag in If-None-Match is still current. }
        default: { $ref: "#/components/responses/Failure" }
  /shop:
    put:
      summary: Change a shop
      description: Needs `id`.
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ShopInput" } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      summary: Add a shop
      description: Needs `name`, `typeId`, `address`, `x` and `y`. An `id` is ignored.
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ShopInput" } } }
      responses:
        "200": { $ref: "#/components/responses/NewID" }
        default: { $ref: "#/components/responses/Failure" }
  /shop/of/type:
    get:
      summary: Shops of one type, 5 a page
      parameters:
        - { name: typeId, in: query, required: true, schema: { $ref: "#/components/schemas/ID" }, description: "The type." }
        - { $ref: "#/components/parameters/current" }
        - { name: x, in: query, schema: { type: number, minimum: -180, maximum: 180 }, description: "Longitude. With y, only shops within 5 km, nearest first." }
        - { name: "y", in: query, schema: { type: number, minimum: -90, maximum: 90 }, description: "Latitude." }
        - { name: sortBy, in: query, schema: { type: string, enum: [comments, score] }, description: "Highest first. Ties, and no order at all, go by id." }
      responses:
        "200": { $ref: "#/components/responses/Shops" }
        default: { $ref: "#/components/responses/Failure" }
  /shop/of/name:
    get:
      summary: Shops by name, 10 a page
      description: A scan that takes over a second is cut off with 503 `search_cut_off`.
      parameters:
        - { name: name, in: query, schema: { type: string, maxLength: 128 }, description: "A substring. Blank matches all." }
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Shops" }
        default: { $ref: "#/components/responses/Failure" }
  /shop-type/list:
    get:
      summary: Every type, from the cache
      responses:
        "200": { $ref: "#/components/responses/ShopTypes" }
        "304": { description: The ETag in If-None-Match is still current. }
        default: { $ref: "#/components/responses/Failure" }
  /voucher/list/{id}:
    get:
      summary: The vouchers that a shop has on offer
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Vouchers" }
        default: { $ref: "#/components/responses/Failure" }
  /voucher:
    post:
      summary: Add an ordinary voucher
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VoucherInput" } } }
      responses:
        "200": { $ref: "#/components/responses/NewID" }
        default: { $ref: "#/components/responses/Failure" }
  /voucher/seckill:
    post:
      summary: Add a flash-sale voucher
      description: Needs `stock`, `beginTime` and `endTime` too.
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VoucherInput" } } }
      responses:
        "200": { $ref: "#/components/responses/NewID" }
        default: { $ref: "#/components/responses/Failure" }
  /voucher-order/seckill/{id}:
    post:
      summary: Buy a flash-sale voucher
      description: The reply is the order's id, as a string, and the order is then in the database. A refusal is a 409. After a 503, /voucher-order/of/me says whether the order exists.
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Failure" }
  /voucher-order/of/me:
    get:
      summary: The caller's orders, newest first, 10 a page
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Orders" }
        default: { $ref: "#/components/responses/Failure" }
  /user/code:
    post:
      summary: Send a login code to the log
      description: It lives for 2 minutes. Another can be sent after 55 seconds, or once this one is used.
      parameters:
        - { $ref: "#/components/parameters/phone" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /user/login:
    post:
      summary: Trade a code for a token
      description: A code works once, and five wrong guesses burn it. The first login creates the user.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/LoginInput" } } }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Failure" }
  /user/logout:
    post:
      summary: End the session
      security: [{ login: [] }]
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /user/me:
    get:
      summary: The caller, from the cache
      security: [{ login: [] }]
      responses:
        "200": { $ref: "#/components/responses/User" }
        "304": { description: The ETag in If-None-Match is still current. }
        default: { $ref: "#/components/responses/Failure" }
    put:
      summary: Change the caller
      security: [{ login: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/UserInput" } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /user/{id}:
    get:
      summary: One user, from the cache
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/User" }
        "304": { description: The ETag in If-None-Match is still current. }
        default: { $ref: "#/components/responses/Failure" }
  /user/info/{id}:
    get:
      summary: A user's profile
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Profile" }
        default: { $ref: "#/components/responses/Failure" }
  /user/sign:
    post:
      summary: Check in for today
      description: A second check-in on the same day changes nothing.
      security: [{ login: [] }]
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /user/sign/count:
    get:
      summary: The days checked in without a gap, counting back from today, within this month
      security: [{ login: [] }]
      responses:
        "200": { $ref: "#/components/responses/Count" }
        default: { $ref: "#/components/responses/Failure" }
  /follow/{id}/{follow}:
    put:
      summary: Follow a user, or stop following
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
        - { name: follow, in: path, required: true, schema: { type: boolean } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /follow/or/not/{id}:
    get:
      summary: Whether the caller follows a user
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Flag" }
        default: { $ref: "#/components/responses/Failure" }
  /follow/common/{id}:
    get:
      summary: The users whom both the caller and this user follow
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Users" }
        default: { $ref: "#/components/responses/Failure" }
  /upload/blog:
    post:
      summary: Upload a picture for a review
      description: JPEG, PNG, GIF or WebP, of at most 10 MB. The picture is served at `/imgs` followed by the path in the reply.
      security: [{ login: [] }]
      requestBody:
        required: true
        content: { multipart/form-data: { schema: { type: object, required: [file], properties: { file: { type: string, format: binary } } } } }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Failure" }
  /upload/blog/delete:
    get:
      summary: Delete one of the caller's pictures that no review uses
      security: [{ login: [] }]
      parameters:
        - { name: name, in: query, required: true, schema: { type: string }, description: "The picture's path, starting with /imgs." }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /blog:
    post:
      summary: Write a review
      description: The same review sent again within 10 s returns the id of the first.
      security: [{ login: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ReviewInput" } } }
      responses:
        "200": { $ref: "#/components/responses/NewID" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/{id}:
    get:
      summary: One review
      security: [{}, { login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Review" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/hot:
    get:
      summary: Reviews, most liked first, 10 a page
      security: [{}, { login: [] }]
      parameters:
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Reviews" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/of/me:
    get:
      summary: The caller's reviews, newest first
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Reviews" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/of/user:
    get:
      summary: A user's reviews, newest first
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/queryID" }
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Reviews" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/of/shop:
    get:
      summary: A shop's reviews, newest first
      security: [{}, { login: [] }]
      parameters:
        - { $ref: "#/components/parameters/queryID" }
        - { $ref: "#/components/parameters/current" }
      responses:
        "200": { $ref: "#/components/responses/Reviews" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/of/follow:
    get:
      summary: Reviews by the users whom the caller follows, newest first, 10 a page
      description: For the next page, send the reply's `minTime` as `lastId`. After the last page there is no `data`.
      security: [{ login: [] }]
      parameters:
        - { name: lastId, in: query, schema: { type: integer, format: int64 }, description: "The page starts below this review id. For the first page, leave it out, or send the time now in epoch milliseconds as the pages do." }
        - { name: offset, in: query, schema: { type: integer, format: int64 }, description: "The pages send it, and it is ignored." }
      responses:
        "200": { $ref: "#/components/responses/Feed" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/like/{id}:
    put:
      summary: Like a review, or take the like back
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /blog/likes/{id}:
    get:
      summary: The first five users to like a review
      security: [{ login: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Users" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/cache/warm:
    post:
      summary: Make shops hot, and cache them
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/HotInput" } } }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/cache/warm/{id}:
    delete:
      summary: Make a hot shop ordinary
      security: [{ admin: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/cache/warm-top:
    post:
      summary: Cache the best-selling shops
      description: Paced at 5000 shops a second at most. The reply is how many are now cached.
      security: [{ admin: [] }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WarmUpInput" } } }
      responses:
        "200": { $ref: "#/components/responses/Count" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/cache/shop/{id}:
    get:
      summary: A shop's entry beside its row
      security: [{ admin: [] }]
      parameters:
        - { name: quiet, in: query, schema: { type: boolean }, description: "With `true`, the request leaves no line in the log." }
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Inspection" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      summary: Delete a shop's entry
      security: [{ admin: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Existed" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/cache/shop/{id}/expire:
    post:
      summary: Make an entry expire now
      description: A hot key stays, past its logical expiry. Any other is deleted.
      security: [{ admin: [] }]
      parameters:
        - { $ref: "#/components/parameters/id" }
      responses:
        "200": { $ref: "#/components/responses/Existed" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/login-code:
    get:
      summary: A phone's pending code
      security: [{ admin: [] }]
      parameters:
        - { $ref: "#/components/parameters/phone" }
      responses:
        "200": { $ref: "#/components/responses/Text" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/tokens:
    post:
      summary: Make users for a load test, and log them in
      security: [{ admin: [] }]
      parameters:
        - { name: count, in: query, required: true, schema: { type: integer, minimum: 1, maximum: 100000 } }
      responses:
        "200": { description: A token on each line., content: { text/plain: { schema: { type: string } } } }
        default: { $ref: "#/components/responses/Failure" }
  /lab/experiments:
    get:
      summary: The lab's experiments
      parameters:
        - { name: lang, in: query, schema: { type: string, default: en }, description: "`en` or `zh`. With `both`, each item is in English and has its Chinese form in `zh`." }
      responses:
        "200": { $ref: "#/components/responses/Experiments" }
        default: { $ref: "#/components/responses/Failure" }
  /admin/lab/{experiment}:
    post:
      summary: Run an experiment
      description: It takes up to 20 s. A server runs one at a time, and answers 429 meanwhile.
      security: [{ admin: [] }]
      parameters:
        - { name: experiment, in: path, required: true, schema: { type: string } }
        - { name: lang, in: query, schema: { type: string, default: en }, description: "`en` or `zh`. With `both`, each item is in English and has its Chinese form in `zh`." }
      responses:
        "200": { $ref: "#/components/responses/Results" }
        default: { $ref: "#/components/responses/Failure" }
  /healthz:
    get:
      summary: The process is running
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /readyz:
    get:
      summary: The database answers
      description: Redis does not count, since reads work without it.
      responses:
        "200": { $ref: "#/components/responses/Done" }
        default: { $ref: "#/components/responses/Failure" }
  /metrics:
    get:
      summary: This replica's metrics
      responses:
        "200": { description: Prometheus text., content: { text/plain: { schema: { type: string } } } }
        default: { $ref: "#/components/responses/Failure" }

components:
  securitySchemes:
    admin: { type: apiKey, in: header, name: authorization, description: "ADMIN_TOKEN, or else the token printed at start. Bare, or after `Bearer`." }
    login: { type: apiKey, in: header, name: authorization, description: "From /user/login. It lasts until 30 minutes after its last use." }

  parameters:
    id: { name: id, in: path, required: true, schema: { $ref: "#/components/schemas/ID" } }
    queryID: { name: id, in: query, required: true, schema: { $ref: "#/components/schemas/ID" } }
    current: { name: current, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 1 }, description: The page. }
    phone: { name: phone, in: query, required: true, schema: { type: string }, description: "11 digits from 13… to 19…. Spaces, dashes and +86 are dropped." }

  headers:
    Cache-Status:
      schema: { type: string }
      required: true
      description: |
        The tier that answered (RFC 9211), also on a 404. After `shopreview;` comes one of:
        - `hit; detail=local`: a copy in this process, known to have been current less than 20 ms ago
        - `hit; detail=redis`
        - `hit; detail=redis-expired`: a hot key past its logical expiry, now being rebuilt
        - `hit; detail=bloom`: the Bloom filter knew that the shop does not exist
        - `fwd=miss; stored; detail=database`: rebuilt
        - `fwd=miss; detail=database`: read from the database, and not stored

  responses:
    Failure:
      description: 400 bad input, 401 no valid token, 404 not found, 409 refused, 413 too large, 429 too soon, 500 a fault that the log explains, 503 try again after Retry-After.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [success, errorMsg, code]
            properties:
              success: { type: boolean, enum: [false] }
              errorMsg: { type: string, description: Names the field and the cause. }
              code:
                type: string
                enum: [invalid_input, shop_id_required, invalid_phone, wrong_code, login_required, admin_required,
                  shop_not_found, user_not_found, profile_not_found, review_not_found, code_not_found, route_not_found,
                  body_too_large, code_too_soon, lab_busy, internal,
                  cache_unavailable, database_unavailable, overloaded, search_cut_off, no_replica, too_late, too_many_codes, row_busy,
                  voucher_not_found, not_a_flash_sale, sale_not_started, sale_ended, sold_out, already_bought, redis_too_old,
                  picture_too_large, picture_quota, picture_not_found, picture_in_use, not_a_picture]
    Done:
      description: Done.
      content: { application/json: { schema: { type: object, additionalProperties: false, required: [success], properties: { success: { type: boolean, enum: [true] } } } } }
    NewID:
      description: The new id.
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/ID" } } } } }
    Text:
      description: The token or the code.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: string } } } } }
    Count:
      description: A count.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: integer } } } } }
    Shop:
      description: A shop.
      headers: { Cache-Status: { $ref: "#/components/headers/Cache-Status" } }
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/Shop" } } } } }
    Shops:
      description: A page of shops.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Shop" } } } } } }
    ShopTypes:
      description: The types.
      headers: { Cache-Status: { $ref: "#/components/headers/Cache-Status" } }
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/ShopType" } } } } } }
    Vouchers:
      description: The vouchers.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Voucher" } } } } } }
    User:
      description: A user.
      headers: { Cache-Status: { $ref: "#/components/headers/Cache-Status" } }
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/User" } } } } }
    Users:
      description: Users.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/User" } } } } } }
    Profile:
      description: A profile.
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/Profile" } } } } }
    Review:
      description: A review.
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/Review" } } } } }
    Reviews:
      description: A page of reviews.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Review" } } } } } }
    Flag:
      description: True or false.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: boolean } } } } }
    Existed:
      description: Whether Redis had the entry.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: boolean } } } } }
    Orders:
      description: A page of orders.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Order" } } } } } }
    Feed:
      description: A page of the feed.
      content: { application/json: { schema: { required: [success], properties: { data: { $ref: "#/components/schemas/Feed" } } } } }
    Inspection:
      description: An entry and its row.
      content: { application/json: { schema: { required: [success, data], properties: { data: { $ref: "#/components/schemas/Inspection" } } } } }
    Experiments:
      description: The experiments.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Experiment" } } } } } }
    Results:
      description: A row per variant.
      content: { application/json: { schema: { required: [success, data], properties: { data: { type: array, items: { $ref: "#/components/schemas/Result" } } } } } }

  schemas:
    ID: { type: integer, format: int64, minimum: 0 }
    Time: { type: string, pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$', example: "2027-01-02T18:10:39" }
    Shop:
      type: object
      additionalProperties: false
      required: [id, name, typeId, images, address, x, "y", sold, comments, score]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        name: { type: string }
        typeId: { $ref: "#/components/schemas/ID" }
        images: { type: string, description: "Comma-joined." }
        area: { type: string }
        address: { type: string }
        x: { type: number, description: "Longitude." }
        "y": { type: number, description: "Latitude." }
        avgPrice: { type: integer, description: "Yuan a head." }
        sold: { type: integer }
        comments: { type: integer }
        score: { type: integer, description: "Stars × 10." }
        openHours: { type: string }
        createTime: { $ref: "#/components/schemas/Time" }
        updateTime: { $ref: "#/components/schemas/Time" }
        distance: { type: number, description: "Metres, in a nearby search." }
    ShopInput:
      type: object
      properties:
        id: { $ref: "#/components/schemas/ID" }
        name: { type: string, minLength: 1, maxLength: 128 }
        typeId: { $ref: "#/components/schemas/ID" }
        images: { type: string, maxLength: 1024 }
        area: { type: string, maxLength: 128 }
        address: { type: string, maxLength: 255 }
        x: { type: number, minimum: 0, maximum: 180 }
        "y": { type: number, minimum: 0, maximum: 90 }
        avgPrice: { type: integer, format: int64, minimum: 0 }
        sold: { type: integer, minimum: 0, maximum: 4294967295 }
        comments: { type: integer, minimum: 0, maximum: 4294967295 }
        score: { type: integer, minimum: 0, maximum: 50 }
        openHours: { type: string, maxLength: 32 }
    ShopType:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        name: { type: string }
        icon: { type: string }
        sort: { type: integer }
    Voucher:
      type: object
      additionalProperties: false
      required: [id, shopId, title, payValue, actualValue, type]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        shopId: { $ref: "#/components/schemas/ID" }
        title: { type: string }
        subTitle: { type: string }
        rules: { type: string }
        payValue: { type: integer }
        actualValue: { type: integer }
        type: { type: integer, description: "1 is a flash sale, which has the next three fields." }
        stock: { type: integer }
        beginTime: { $ref: "#/components/schemas/Time" }
        endTime: { $ref: "#/components/schemas/Time" }
    VoucherInput:
      type: object
      required: [shopId, title, payValue, actualValue]
      properties:
        shopId: { $ref: "#/components/schemas/ID" }
        title: { type: string, minLength: 1, maxLength: 255 }
        subTitle: { type: string, maxLength: 255 }
        rules: { type: string, maxLength: 1024 }
        payValue: { type: integer, minimum: 0 }
        actualValue: { type: integer, minimum: 1 }
        type: { type: integer, enum: [0, 1] }
        stock: { type: integer, minimum: 0 }
        beginTime: { type: string, description: "On the database's clock, unless it has a zone.", example: "2027-01-02T18:10:39" }
        endTime: { type: string }
    Order:
      type: object
      required: [id, voucherId]
      properties:
        id: { type: string, description: "A string, because JavaScript would round the number." }
        userId: { $ref: "#/components/schemas/ID" }
        voucherId: { $ref: "#/components/schemas/ID" }
        status: { type: integer }
        createTime: { $ref: "#/components/schemas/Time" }
    Feed:
      type: object
      additionalProperties: false
      required: [list, minTime, offset]
      properties:
        list: { type: array, items: { $ref: "#/components/schemas/Review" } }
        minTime: { type: integer, format: int64 }
        offset: { type: integer, format: int64 }
    User:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        nickName: { type: string }
        icon: { type: string }
    UserInput:
      type: object
      properties:
        nickName: { type: string, minLength: 1, maxLength: 32 }
        icon: { type: string, maxLength: 255 }
    LoginInput:
      type: object
      required: [phone, code]
      properties:
        phone: { type: string }
        code: { type: string }
    Profile:
      type: object
      additionalProperties: false
      required: [userId]
      properties:
        userId: { $ref: "#/components/schemas/ID" }
        city: { type: string }
        introduce: { type: string }
        fans: { type: integer }
        followee: { type: integer }
        gender: { type: integer }
        birthday: { type: string, format: date }
        credits: { type: integer }
        level: { type: integer }
    Review:
      type: object
      additionalProperties: false
      required: [id, shopId, userId, title, images, content]
      properties:
        id: { $ref: "#/components/schemas/ID" }
        shopId: { type: integer }
        userId: { $ref: "#/components/schemas/ID" }
        title: { type: string }
        images: { type: string }
        content: { type: string }
        liked: { type: integer }
        comments: { type: integer }
        createTime: { $ref: "#/components/schemas/Time" }
        updateTime: { $ref: "#/components/schemas/Time" }
        name: { type: string, description: "The author's." }
        icon: { type: string, description: "The author's." }
        isLike: { type: boolean, description: "Only for a logged-in caller." }
    ReviewInput:
      type: object
      required: [shopId, title, content]
      properties:
        shopId: { $ref: "#/components/schemas/ID" }
        title: { type: string, minLength: 1, maxLength: 255 }
        images: { type: string, maxLength: 2048 }
        content: { type: string, minLength: 1, maxLength: 2048 }
    HotInput:
      type: object
      additionalProperties: false
      required: [ids]
      properties:
        ids: { type: array, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/ID" } }
        ttlSeconds: { type: integer, minimum: 1, maximum: 2592000, description: "The logical TTL. By default, HOT_TTL." }
    WarmUpInput:
      type: object
      additionalProperties: false
      required: [top]
      properties:
        top: { type: integer, minimum: 1, maximum: 100000 }
    Inspection:
      type: object
      additionalProperties: false
      required: [key]
      properties:
        key: { type: string }
        value: { type: string, description: "Absent if Redis has no entry." }
        ttlMs: { type: integer, description: "Absent if it has no TTL." }
        expireTime: { type: integer, description: "A hot key's logical expiry, in epoch milliseconds." }
        row: { $ref: "#/components/schemas/Shop" }
    Experiment:
      type: object
      additionalProperties: false
      required: [name, title, lessons, setup]
      properties:
        name: { type: string }
        title: { type: string }
        lessons: { type: string }
        label: { type: string, description: "The lessons, in words." }
        setup: { type: string }
        overTime: { type: boolean, description: "Its queriesOverTime are worth a chart." }
        zh: { $ref: "#/components/schemas/Experiment" }
    Result:
      type: object
      additionalProperties: false
      required: [experiment, variant, cured, dbQueries, peakQueriesPerSecond, staleReads, errors, p99Ms]
      properties:
        experiment: { type: string }
        variant: { type: string }
        cured: { type: boolean, description: "The variant runs the product's cure for this problem." }
        dbQueries: { type: integer }
        peakQueriesPerSecond: { type: integer, description: "Ten times the largest of queriesOverTime." }
        staleReads: { type: integer, description: "Reads older than a write that was done before they began." }
        errors: { type: integer }
        p99Ms: { type: number, description: "Of reads." }
        file: { type: string, description: "The file that holds the cure." }
        conclusion: { type: string, description: "Of the whole experiment, computed from its figures. Only the last row has it." }
        skipped: { type: string, description: "Why the experiment cannot run here. It then has only this row." }
        zh: { $ref: "#/components/schemas/Result" }
        figures: { type: array, description: "The figures that matter to this experiment.", items: { properties: { name: { type: string }, value: { type: number } } } }
        timeline: { type: array, items: { properties: { actor: { type: string }, action: { type: string }, stale: { type: boolean } } } }
        queriesOverTime: { type: array, items: { type: integer }, description: Per tenth of a second. }
