PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE amendments (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, node, number)
) STRICT;
INSERT INTO "amendments" VALUES(6572297929356573337,3,1,'{"made_ms":1798518494568,"by":"command","changes":[[["memory","pins","0"],"I owe Mira a debt."]]}');
INSERT INTO "amendments" VALUES(6572297929356573337,3,2,'{"made_ms":1798518494571,"by":"command","changes":[[["memory","note"],{"text":"Keep it short.","position":"in_chat","depth":4,"role":"system","interval":1}]]}');
INSERT INTO "amendments" VALUES(6572297929356573337,3,3,'{"made_ms":1798518494573,"by":"command","changes":[[["variables","message","stat_data","hp"],30]]}');
INSERT INTO "amendments" VALUES(4134914369525770508,5,1,'{"made_ms":1798518497338,"by":"command","changes":[[["cast"],"9f949189a40650da829db441c00c1e2be534bc8b5457767378e563921fce0046"]]}');
CREATE TABLE blobs (
    hash TEXT NOT NULL UNIQUE,
    bytes BLOB NOT NULL
) STRICT;
INSERT INTO "blobs" VALUES('e9fee95743713344240513a8cf113a73facd42016e85a0ad4a3c5cbd4a39f6dc',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A20224D697261222C20226465736372697074696F6E223A20227B7B636861727D7D206B6565707320746865206C69676874686F75736520666F72207B7B757365727D7D2E222C202266697273745F6D6573223A2022436F6D6520696E206F7574206F66207468652077696E642C207B7B757365727D7D2E222C2022616C7465726E6174655F6772656574696E6773223A205B22596F7520617265206C61746520746F6E696768742E225D2C20226368617261637465725F626F6F6B223A207B22656E7472696573223A205B7B226B657973223A205B5D2C2022656E61626C6564223A2066616C73652C2022696E73657274696F6E5F6F72646572223A203130302C2022706F736974696F6E223A20226265666F72655F63686172222C2022657874656E73696F6E73223A207B7D2C20226964223A20302C2022636F6D6D656E74223A20225B696E69747661725D222C2022636F6E74656E74223A20227B5C2268705C223A2035302C205C226C6F675C223A205B5C22245F5F4D4554415F455854454E5349424C455F5F245C222C205C2265305C222C205C2265315C222C205C2265325C222C205C2265335C222C205C2265345C222C205C2265355C222C205C2265365C222C205C2265375C222C205C2265385C222C205C2265395C222C205C226531305C222C205C226531315C222C205C226531325C222C205C226531335C222C205C226531345C222C205C226531355C222C205C226531365C222C205C226531375C222C205C226531385C222C205C226531395C222C205C226532305C222C205C226532315C222C205C226532325C222C205C226532335C222C205C226532345C222C205C226532355C222C205C226532365C222C205C226532375C222C205C226532385C222C205C226532395C222C205C226533305C222C205C226533315C222C205C226533325C222C205C226533335C222C205C226533345C222C205C226533355C222C205C226533365C222C205C226533375C222C205C226533385C222C205C226533395C225D7D227D2C207B226B657973223A205B226C616D70225D2C2022656E61626C6564223A20747275652C2022696E73657274696F6E5F6F72646572223A203130302C2022706F736974696F6E223A20226265666F72655F63686172222C2022657874656E73696F6E73223A207B7D2C20226964223A20312C2022636F6E74656E74223A2022546865206C616D70206275726E73207768616C65206F696C2E227D5D7D7D7D');
INSERT INTO "blobs" VALUES('15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A20224D697261222C20226465736372697074696F6E223A20227B7B636861727D7D206B6565707320746865206C69676874686F75736520666F72207B7B757365727D7D2E222C202266697273745F6D6573223A2022436F6D6520696E206F7574206F66207468652077696E642C207B7B757365727D7D2E222C2022616C7465726E6174655F6772656574696E6773223A205B22596F7520617265206C61746520746F6E696768742E225D2C20226368617261637465725F626F6F6B223A207B22656E7472696573223A205B7B226B657973223A205B5D2C2022656E61626C6564223A2066616C73652C2022696E73657274696F6E5F6F72646572223A203130302C2022657874656E73696F6E73223A207B22706F736974696F6E223A20307D2C20226964223A20302C2022636F6D6D656E74223A20225B696E69747661725D222C2022636F6E74656E74223A20227B5C2268705C223A2035302C205C226C6F675C223A205B5C22245F5F4D4554415F455854454E5349424C455F5F245C222C205C2265305C222C205C2265315C222C205C2265325C222C205C2265335C222C205C2265345C222C205C2265355C222C205C2265365C222C205C2265375C222C205C2265385C222C205C2265395C222C205C226531305C222C205C226531315C222C205C226531325C222C205C226531335C222C205C226531345C222C205C226531355C222C205C226531365C222C205C226531375C222C205C226531385C222C205C226531395C222C205C226532305C222C205C226532315C222C205C226532325C222C205C226532335C222C205C226532345C222C205C226532355C222C205C226532365C222C205C226532375C222C205C226532385C222C205C226532395C222C205C226533305C222C205C226533315C222C205C226533325C222C205C226533335C222C205C226533345C222C205C226533355C222C205C226533365C222C205C226533375C222C205C226533385C222C205C226533395C225D7D222C20227365636F6E646172795F6B657973223A205B5D2C202273656C656374697665223A2066616C73652C2022706F736974696F6E223A20226265666F72655F63686172222C20227573655F7265676578223A2066616C73657D2C207B226B657973223A205B226C616D70225D2C2022656E61626C6564223A20747275652C2022696E73657274696F6E5F6F72646572223A203130302C2022657874656E73696F6E73223A207B22706F736974696F6E223A20307D2C20226964223A20312C2022636F6E74656E74223A2022546865206C616D70206275726E73207768616C65206F696C2E222C20227365636F6E646172795F6B657973223A205B5D2C202273656C656374697665223A2066616C73652C2022706F736974696F6E223A20226265666F72655F63686172222C20227573655F7265676578223A2066616C73657D5D2C2022657874656E73696F6E73223A207B7D7D2C20227363656E6172696F223A2022412073746F726D20697320636F6D696E672E222C20226D65735F6578616D706C65223A2022222C2022706572736F6E616C697479223A2022222C202263726561746F725F6E6F746573223A2022222C202273797374656D5F70726F6D7074223A2022222C2022706F73745F686973746F72795F696E737472756374696F6E73223A2022222C202274616773223A205B5D2C202263726561746F72223A2022222C20226368617261637465725F76657273696F6E223A2022222C2022657874656E73696F6E73223A207B7D2C202267726F75705F6F6E6C795F6772656574696E6773223A205B5D7D7D');
INSERT INTO "blobs" VALUES('6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A2022506961222C20226465736372697074696F6E223A20227B7B636861727D7D206D656E6473206E6574732E222C202266697273745F6D6573223A20224D696E6420746865206E6574732E222C2022616C7465726E6174655F6772656574696E6773223A205B22596F7520617265206C61746520746F6E696768742E225D7D7D');
CREATE TABLE cast_blobs (
    cast_hash TEXT NOT NULL REFERENCES casts ON DELETE CASCADE,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (cast_hash, blob_hash)
) STRICT, WITHOUT ROWID;
INSERT INTO "cast_blobs" VALUES('9f949189a40650da829db441c00c1e2be534bc8b5457767378e563921fce0046','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8');
INSERT INTO "cast_blobs" VALUES('9f949189a40650da829db441c00c1e2be534bc8b5457767378e563921fce0046','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd');
INSERT INTO "cast_blobs" VALUES('aa738d6679ee2da6c1a1081758af9f3651111c9eba2dfbee7f7f6273774d563c','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd');
INSERT INTO "cast_blobs" VALUES('d425bcb59d6b0fcdf21bfe707d8aa450645d20500bc46d90ceedeab15475d17e','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8');
INSERT INTO "cast_blobs" VALUES('d425bcb59d6b0fcdf21bfe707d8aa450645d20500bc46d90ceedeab15475d17e','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd');
INSERT INTO "cast_blobs" VALUES('ed352f9a2ce726f1e2c3191af3fdd9a42a53773da76c2cb7b41b74e1f7a3d44d','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8');
CREATE TABLE casts (
    hash TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,
    pinned_ms INTEGER NOT NULL
) STRICT;
INSERT INTO "casts" VALUES('ed352f9a2ce726f1e2c3191af3fdd9a42a53773da76c2cb7b41b74e1f7a3d44d','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"file","tag_ids":null,"container":"json","original":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8","portrait":null,"definition":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":2,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":true},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"text","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}},"format":"2"}',1798518494551);
INSERT INTO "casts" VALUES('aa738d6679ee2da6c1a1081758af9f3651111c9eba2dfbee7f7f6273774d563c','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"file","tag_ids":null,"container":"json","original":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd","portrait":null,"definition":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":2,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":true},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"text","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}},"format":"2"}',1798518494588);
INSERT INTO "casts" VALUES('d425bcb59d6b0fcdf21bfe707d8aa450645d20500bc46d90ceedeab15475d17e','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"file","tag_ids":null,"container":"json","original":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8","portrait":null,"definition":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8"},{"id":"pia","kind":"card","name":"Pia","link_name":"file","tag_ids":null,"container":"json","original":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd","portrait":null,"definition":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":2,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":true},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"text","marks":true,"repair_updates":false,"modules":{},"members":[{"card":"mira","muted":false,"talkativeness":null},{"card":"pia","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":1},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}},"format":"2"}',1798518497321);
INSERT INTO "casts" VALUES('9f949189a40650da829db441c00c1e2be534bc8b5457767378e563921fce0046','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"file","tag_ids":null,"container":"json","original":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8","portrait":null,"definition":"15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8"},{"id":"pia","kind":"card","name":"Pia","link_name":"file","tag_ids":null,"container":"json","original":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd","portrait":null,"definition":"6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":2,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":true},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"text","marks":true,"repair_updates":false,"modules":{},"members":[{"card":"mira","muted":true,"talkativeness":null},{"card":"pia","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":1},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}},"format":"2"}',1798518497337);
CREATE TABLE chapters (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    source INTEGER NOT NULL,
    first INTEGER NOT NULL,
    beyond INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (session, source, first)
) STRICT;
INSERT INTO "chapters" VALUES(2090088141674399507,7670942884552765987,0,15,'Sam hid a brass key, and talked of the tides.');
CREATE TABLE chat_claims (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    claimant TEXT NOT NULL,
    PRIMARY KEY (owner, item),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE TABLE defaults (
    owner TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE embeddings (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    model TEXT NOT NULL,
    source INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (session, model, source)
) STRICT;
CREATE TABLE fetched (
    url TEXT PRIMARY KEY,
    hash TEXT NOT NULL REFERENCES blobs (hash),
    fetched_ms INTEGER NOT NULL
) STRICT;
CREATE TABLE grants (
    owner TEXT NOT NULL,
    script TEXT NOT NULL,
    class TEXT NOT NULL,
    origin TEXT NOT NULL,
    approved INTEGER NOT NULL,
    PRIMARY KEY (owner, script, class, origin)
) STRICT, WITHOUT ROWID;
INSERT INTO "grants" VALUES('15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8','','image','https://pictures.example',1);
CREATE TABLE item_blobs (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (owner, item, blob_hash),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO "item_blobs" VALUES('','mira','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8');
INSERT INTO "item_blobs" VALUES('','pia','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd');
INSERT INTO "item_blobs" VALUES('','mira','e9fee95743713344240513a8cf113a73facd42016e85a0ad4a3c5cbd4a39f6dc');
CREATE TABLE "items" (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    original TEXT NOT NULL REFERENCES blobs (hash),
    definition TEXT NOT NULL REFERENCES blobs (hash),
    revision INTEGER NOT NULL,
    link_name TEXT NOT NULL,
    source TEXT,
    source_hash TEXT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    search TEXT NOT NULL,
    profile TEXT,
    wanted_book TEXT,
    summary TEXT NOT NULL,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, source)
) STRICT;
INSERT INTO "items" VALUES('','mira','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8','15964a8685b93e0cbaeb919200029e99cf019c502b9819ce876a532d745665b8',2,'file',NULL,NULL,'card','Mira','mira mira  file.json ',NULL,NULL,'{"kind":"card","name":"Mira","warnings":[],"inert":[],"findings":[],"entries":2,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"wanted_book":null,"filename":"file.json","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":1387,"added_ms":1798518494527,"saved_ms":1798518494537,"cause":"edit"}');
INSERT INTO "items" VALUES('','pia','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd','6a2e1b5c6b6e0ea60437c13f88ba4f88d842c4a3b73517f7981204452f771cbd',1,'file',NULL,NULL,'card','Pia','pia pia  file.json ',NULL,NULL,'{"kind":"card","name":"Pia","warnings":["`personality` is missing; the default is used","`scenario` is missing; the default is used","`mes_example` is missing; the default is used","`creator_notes` is missing; the default is used","`system_prompt` is missing; the default is used","`post_history_instructions` is missing; the default is used","`tags` is missing; the default is used","`creator` is missing; the default is used","`character_version` is missing; the default is used","`extensions` is missing; the default is used","`group_only_greetings` is missing; the default is used"],"inert":[],"findings":[],"entries":0,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"wanted_book":null,"filename":"file.json","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":193,"added_ms":1798518494541,"saved_ms":null,"cause":"upload"}');
CREATE TABLE ledger (
    player TEXT NOT NULL REFERENCES players,
    day TEXT NOT NULL,
    profile TEXT NOT NULL,
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    own_key INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (player, day, profile, upstream, model, own_key)
) STRICT, WITHOUT ROWID;
INSERT INTO "ledger" VALUES('Sam','2026-12-29','game','strict','mock-model',0,3,957,0,21,0.0);
INSERT INTO "ledger" VALUES('Sam','2026-12-29','long','tiny','mock-model',0,15,19682,0,111,0.0);
INSERT INTO "ledger" VALUES('Sam','2026-12-29','pair','strict','mock-model',0,2,677,0,14,0.0);
CREATE TABLE lookups (
    key INTEGER NOT NULL,
    context INTEGER NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL
) STRICT;
INSERT INTO "lookups" VALUES(-4913895857968629578,2282410118102642183,6572297929356573337,3);
INSERT INTO "lookups" VALUES(7008647654469592935,3264271800505378942,6572297929356573337,5);
INSERT INTO "lookups" VALUES(2404353964568473663,3264271800505378942,6572297929356573337,6);
INSERT INTO "lookups" VALUES(-6347878183205050330,3264271800505378942,6572297929356573337,6);
INSERT INTO "lookups" VALUES(6288088835318718217,447779234635576633,2090088141674399507,3);
INSERT INTO "lookups" VALUES(-636419795071124016,5970922072248981900,2090088141674399507,5);
INSERT INTO "lookups" VALUES(-3675246007409886928,5970922072248981900,2090088141674399507,5);
INSERT INTO "lookups" VALUES(1443051607069543174,5999492860899402304,2090088141674399507,7);
INSERT INTO "lookups" VALUES(5372979497352392452,5999492860899402304,2090088141674399507,7);
INSERT INTO "lookups" VALUES(1386115477390857760,2156190855820004081,2090088141674399507,9);
INSERT INTO "lookups" VALUES(-7530686397908630119,2156190855820004081,2090088141674399507,9);
INSERT INTO "lookups" VALUES(5562162093202234274,-5708192389220317583,2090088141674399507,11);
INSERT INTO "lookups" VALUES(7254702281567203469,-5708192389220317583,2090088141674399507,11);
INSERT INTO "lookups" VALUES(-1274212073527722392,8908282361598197433,2090088141674399507,13);
INSERT INTO "lookups" VALUES(-1496767503135075280,8908282361598197433,2090088141674399507,13);
INSERT INTO "lookups" VALUES(1669596501183526180,3049383724906349830,2090088141674399507,15);
INSERT INTO "lookups" VALUES(7388773745583691555,3049383724906349830,2090088141674399507,15);
INSERT INTO "lookups" VALUES(-4137568442533594890,-4394262237595141537,2090088141674399507,17);
INSERT INTO "lookups" VALUES(-2444267432995767363,-4394262237595141537,2090088141674399507,17);
INSERT INTO "lookups" VALUES(7758050732656741063,-4300530273467637645,2090088141674399507,19);
INSERT INTO "lookups" VALUES(120106300195786395,-4300530273467637645,2090088141674399507,19);
INSERT INTO "lookups" VALUES(-7817460268296114650,326421632762440125,2090088141674399507,21);
INSERT INTO "lookups" VALUES(4291759145017520448,326421632762440125,2090088141674399507,21);
INSERT INTO "lookups" VALUES(-6786465446068939822,925696616805405934,2090088141674399507,23);
INSERT INTO "lookups" VALUES(-1589998511957739287,925696616805405934,2090088141674399507,23);
INSERT INTO "lookups" VALUES(750925397506064282,8498350648367259400,2090088141674399507,25);
INSERT INTO "lookups" VALUES(4311830132413600507,8498350648367259400,2090088141674399507,25);
INSERT INTO "lookups" VALUES(2841003351077550318,4549739099041279291,2090088141674399507,27);
INSERT INTO "lookups" VALUES(1232734208438256463,4549739099041279291,2090088141674399507,27);
INSERT INTO "lookups" VALUES(5583808161840484469,1213926324761416886,2090088141674399507,29);
INSERT INTO "lookups" VALUES(3363628500659261708,1213926324761416886,2090088141674399507,29);
INSERT INTO "lookups" VALUES(6809653780014322174,-2678721371974740918,4134914369525770508,4);
INSERT INTO "lookups" VALUES(-7759478231517511978,4416505118308193711,4134914369525770508,5);
CREATE TABLE memory_calls (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    calls INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    paid REAL,
    UNIQUE (session, purpose)
) STRICT;
INSERT INTO "memory_calls" VALUES(2090088141674399507,'chronicle',1,1489,NULL);
CREATE TABLE moved_fields (
    owner TEXT NOT NULL,
    source TEXT NOT NULL,
    profile TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (owner, source),
    FOREIGN KEY (owner, profile) REFERENCES profiles ON DELETE CASCADE
) STRICT;
CREATE TABLE nodes (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id INTEGER NOT NULL,
    original INTEGER NOT NULL,
    outline TEXT NOT NULL,
    changes TEXT,
    details TEXT,
    text TEXT,
    UNIQUE (session, id)
) STRICT;
INSERT INTO "nodes" VALUES(6572297929356573337,0,0,'{"parent":0,"made_ms":1798518494554,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"ed352f9a2ce726f1e2c3191af3fdd9a42a53773da76c2cb7b41b74e1f7a3d44d"],[["variables","message","stat_data"],{"hp":50,"log":["e0","e1","e2","e3","e4","e5","e6","e7","e8","e9","e10","e11","e12","e13","e14","e15","e16","e17","e18","e19","e20","e21","e22","e23","e24","e25","e26","e27","e28","e29","e30","e31","e32","e33","e34","e35","e36","e37","e38","e39"]}],[["variables","message","$shape"],{"members":{"log":{"meta":{"extensible":true}}}}],[["memory","seed"],604174459]]',NULL,'');
INSERT INTO "nodes" VALUES(6572297929356573337,1,1,'{"parent":0,"made_ms":1798518494556,"role":"assistant","origin":{"greeting":0},"fingerprint":7108512519925799292,"digest":7598323883897829769}',NULL,NULL,'Come in out of the wind, Sam.');
INSERT INTO "nodes" VALUES(6572297929356573337,2,2,'{"parent":1,"made_ms":1798518494556,"role":"user","fingerprint":2282410118102642183,"digest":5287693068301309220}',NULL,NULL,'I light the lamp.');
INSERT INTO "nodes" VALUES(6572297929356573337,3,3,'{"parent":2,"made_ms":1798518494562,"role":"assistant","origin":"model","fingerprint":1827805458027731247,"digest":17763342558676555346,"turn":true,"device":953390274}','[[["variables","message","stat_data","hp"],47],[["variables","message","stat_data","log","0"]],[["variables","message","delta_data"],{"hp":"50->47 ","log":"e0->null "}],[["memory","client_text","text"],""],[["memory","fitted_to"],1000000]]','{"lore":[{"piece":"lore:0/1","text":"The lamp burns whale oil."}],"turn":{"edition":1,"moment":{"unix_ms":1798518494556,"offset":0,"seed":838982248},"target":{"upstream":"strict","model":"mock-model","context_tokens":1000000},"from":[2,0],"estimated_tokens":299,"prompt_hash":2480143383,"usage":{"prompt_tokens":289,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1140,"repeated_bytes":0}}}','It catches.
<UpdateVariable>
_.add(''hp'', -3); _.remove(''log'', 0);
</UpdateVariable>');
INSERT INTO "nodes" VALUES(6572297929356573337,4,4,'{"parent":3,"made_ms":1798518494575,"role":"user","fingerprint":3264271800505378942,"digest":6891094754763197464,"base":[3,3]}',NULL,NULL,'I climb.');
INSERT INTO "nodes" VALUES(6572297929356573337,5,5,'{"parent":4,"made_ms":1798518494579,"role":"assistant","origin":"model","fingerprint":8818595905547921741,"digest":12533039615697196113,"turn":true,"device":953390274}','[[["variables","message","stat_data","hp"],21],[["variables","message","delta_data","log"]],[["variables","message","delta_data","hp"],"30->21 "]]','{"turn":{"edition":1,"moment":{"unix_ms":1798518494576,"offset":0,"seed":3246901458},"target":{"upstream":"strict","model":"mock-model","context_tokens":1000000},"from":[4,0],"restored":1,"correction":966,"estimated_tokens":347,"prompt_hash":732078355,"usage":{"prompt_tokens":334,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1313,"repeated_bytes":493,"broken_by":"state:guidance"}}}','You slip.
<UpdateVariable>
_.add(''hp'', -9);
</UpdateVariable>');
INSERT INTO "nodes" VALUES(6572297929356573337,6,6,'{"parent":4,"made_ms":1798518494585,"role":"assistant","origin":"model","fingerprint":9999783334149628131,"digest":2148223499037886764,"turn":true,"device":953390274}','[[["variables","message","stat_data","hp"],29],[["variables","message","stat_data","log","0"],"top",null],[["variables","message","delta_data","hp"],"30->29 "],[["variables","message","delta_data","log"],"null->top "]]','{"turn":{"edition":1,"moment":{"unix_ms":1798518494582,"offset":0,"seed":2802259758},"target":{"upstream":"strict","model":"mock-model","context_tokens":1000000},"generation":"swipe","from":[4,0],"restored":1,"correction":966,"estimated_tokens":347,"prompt_hash":732078355,"usage":{"prompt_tokens":334,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1313,"repeated_bytes":1313}}}','You reach the top.
<UpdateVariable>
_.add(''hp'', -1); _.insert(''log'', 0, ''top'');
</UpdateVariable>');
INSERT INTO "nodes" VALUES(2090088141674399507,0,0,'{"parent":0,"made_ms":1798518494590,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"aa738d6679ee2da6c1a1081758af9f3651111c9eba2dfbee7f7f6273774d563c"],[["memory","seed"],2861102250]]',NULL,'');
INSERT INTO "nodes" VALUES(2090088141674399507,1,1,'{"parent":0,"made_ms":1798518494590,"role":"assistant","origin":{"greeting":0},"fingerprint":10216773134226244711,"digest":5494237049424565165}',NULL,NULL,'Mind the nets.');
INSERT INTO "nodes" VALUES(2090088141674399507,2,2,'{"parent":1,"made_ms":1798518494590,"role":"user","fingerprint":447779234635576633,"digest":10706574257182536516}',NULL,NULL,'I hide the brass key and go onward.');
INSERT INTO "nodes" VALUES(2090088141674399507,3,3,'{"parent":2,"made_ms":1798518494593,"role":"assistant","origin":"model","fingerprint":9407597542222534660,"digest":4869872014346738633,"turn":true,"device":953390274}','[[["memory","client_text","text"],""],[["memory","fitted_to"],3200]]','{"turn":{"edition":1,"moment":{"unix_ms":1798518494590,"offset":0,"seed":341225001},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[2,0],"estimated_tokens":115,"prompt_hash":1601138523,"usage":{"prompt_tokens":107,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":413,"repeated_bytes":0}}}','Pia nods.');
INSERT INTO "nodes" VALUES(2090088141674399507,4,4,'{"parent":3,"made_ms":1798518494596,"role":"user","fingerprint":5970922072248981900,"digest":1532629885976666946}',NULL,NULL,'Day 0.');
INSERT INTO "nodes" VALUES(2090088141674399507,5,5,'{"parent":4,"made_ms":1798518494599,"role":"assistant","origin":"model","fingerprint":11345778812106399750,"digest":18430722111907732917,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518494596,"offset":0,"seed":1818916652},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[4,0],"restored":1,"estimated_tokens":128,"prompt_hash":2137660080,"usage":{"prompt_tokens":116,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":441,"repeated_bytes":413}}}','Tide 0: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,6,6,'{"parent":5,"made_ms":1798518494804,"role":"user","fingerprint":5999492860899402304,"digest":15177015431391216420}',NULL,NULL,'Day 1.');
INSERT INTO "nodes" VALUES(2090088141674399507,7,7,'{"parent":6,"made_ms":1798518494807,"role":"assistant","origin":"model","fingerprint":4436191572824517280,"digest":13515306048800499094,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518494804,"offset":0,"seed":4025376165},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[6,0],"restored":1,"estimated_tokens":357,"prompt_hash":2430428148,"usage":{"prompt_tokens":342,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1336,"repeated_bytes":441}}}','Tide 1: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,8,8,'{"parent":7,"made_ms":1798518495013,"role":"user","fingerprint":2156190855820004081,"digest":2677331561001672255}',NULL,NULL,'Day 2.');
INSERT INTO "nodes" VALUES(2090088141674399507,9,9,'{"parent":8,"made_ms":1798518495016,"role":"assistant","origin":"model","fingerprint":5525258526320990401,"digest":2489977962396010396,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518495013,"offset":0,"seed":1090280802},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[8,0],"restored":1,"correction":957,"estimated_tokens":586,"prompt_hash":1647588773,"usage":{"prompt_tokens":567,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":2231,"repeated_bytes":1336}}}','Tide 2: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,10,10,'{"parent":9,"made_ms":1798518495222,"role":"user","fingerprint":12738551684489234033,"digest":17499885291801989018}',NULL,NULL,'Day 3.');
INSERT INTO "nodes" VALUES(2090088141674399507,11,11,'{"parent":10,"made_ms":1798518495225,"role":"assistant","origin":"model","fingerprint":1409447261368351785,"digest":11471738495672307141,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518495222,"offset":0,"seed":4292885978},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[10,0],"restored":1,"correction":967,"estimated_tokens":815,"prompt_hash":1053520897,"usage":{"prompt_tokens":793,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":3126,"repeated_bytes":2231}}}','Tide 3: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,12,12,'{"parent":11,"made_ms":1798518495430,"role":"user","fingerprint":8908282361598197433,"digest":2972250374837873852}',NULL,NULL,'Day 4.');
INSERT INTO "nodes" VALUES(2090088141674399507,13,13,'{"parent":12,"made_ms":1798518495434,"role":"assistant","origin":"model","fingerprint":11042256845465025486,"digest":10666607725120923266,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518495431,"offset":0,"seed":1585262722},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[12,0],"restored":1,"correction":973,"estimated_tokens":1044,"prompt_hash":2341928995,"usage":{"prompt_tokens":1019,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":4021,"repeated_bytes":3126}}}','Tide 4: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,14,14,'{"parent":13,"made_ms":1798518495640,"role":"user","fingerprint":3049383724906349830,"digest":17572829371512693270}',NULL,NULL,'Day 5.');
INSERT INTO "nodes" VALUES(2090088141674399507,15,15,'{"parent":14,"made_ms":1798518495643,"role":"assistant","origin":"model","fingerprint":2288373196651611087,"digest":7219585810998966594,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518495640,"offset":0,"seed":4084597619},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[14,0],"restored":1,"correction":976,"estimated_tokens":1273,"prompt_hash":4284968324,"usage":{"prompt_tokens":1245,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":4916,"repeated_bytes":4021}}}','Tide 5: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,16,16,'{"parent":15,"made_ms":1798518495850,"role":"user","fingerprint":14052481836114410079,"digest":8897258293895675263}',NULL,NULL,'Day 6.');
INSERT INTO "nodes" VALUES(2090088141674399507,17,17,'{"parent":16,"made_ms":1798518495854,"role":"assistant","origin":"model","fingerprint":3155308922795997153,"digest":13694130057085325229,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518495850,"offset":0,"seed":1124558983},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[16,0],"restored":1,"correction":978,"estimated_tokens":1502,"prompt_hash":2107739885,"usage":{"prompt_tokens":1470,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":5811,"repeated_bytes":4916}}}','Tide 6: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,18,18,'{"parent":17,"made_ms":1798518496060,"role":"user","fingerprint":14146213800241913971,"digest":8359314706005177980}',NULL,NULL,'Day 7.');
INSERT INTO "nodes" VALUES(2090088141674399507,19,19,'{"parent":18,"made_ms":1798518496063,"role":"assistant","origin":"model","fingerprint":16633895083870536311,"digest":8877898183428951583,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518496060,"offset":0,"seed":2647081344},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[18,0],"restored":1,"correction":978,"estimated_tokens":1731,"prompt_hash":953174684,"usage":{"prompt_tokens":1696,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":6706,"repeated_bytes":5811}}}','Tide 7: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,20,20,'{"parent":19,"made_ms":1798518496269,"role":"user","fingerprint":326421632762440125,"digest":1303297190409732330}',NULL,NULL,'Day 8.');
INSERT INTO "nodes" VALUES(2090088141674399507,21,21,'{"parent":20,"made_ms":1798518496272,"role":"assistant","origin":"model","fingerprint":11939199938782380780,"digest":7548215094873894271,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518496269,"offset":0,"seed":1380035136},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[20,0],"restored":1,"correction":979,"estimated_tokens":1960,"prompt_hash":2662927859,"usage":{"prompt_tokens":1922,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":7601,"repeated_bytes":6706}}}','Tide 8: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,22,22,'{"parent":21,"made_ms":1798518496478,"role":"user","fingerprint":925696616805405934,"digest":13746784254549265081}',NULL,NULL,'Day 9.');
INSERT INTO "nodes" VALUES(2090088141674399507,23,23,'{"parent":22,"made_ms":1798518496482,"role":"assistant","origin":"model","fingerprint":17336302585767069606,"digest":13074238136628967424,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518496478,"offset":0,"seed":710968567},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[22,0],"restored":1,"correction":980,"estimated_tokens":2189,"prompt_hash":3612999043,"usage":{"prompt_tokens":2148,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":8496,"repeated_bytes":7601}}}','Tide 9: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,24,24,'{"parent":23,"made_ms":1798518496687,"role":"user","fingerprint":8498350648367259400,"digest":12511322121552770749}',NULL,NULL,'Day 10.');
INSERT INTO "nodes" VALUES(2090088141674399507,25,25,'{"parent":24,"made_ms":1798518496696,"role":"assistant","origin":"model","fingerprint":302010763396325682,"digest":16678665220059100664,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518496687,"offset":0,"seed":3179760825},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[24,0],"restored":1,"correction":981,"estimated_tokens":2418,"prompt_hash":3972756904,"usage":{"prompt_tokens":2374,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":9392,"repeated_bytes":8496}}}','Tide 10: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,26,26,'{"parent":25,"made_ms":1798518496903,"role":"user","fingerprint":4549739099041279291,"digest":1271249031262943635}',NULL,NULL,'Day 11.');
INSERT INTO "nodes" VALUES(2090088141674399507,27,27,'{"parent":26,"made_ms":1798518496906,"role":"assistant","origin":"model","fingerprint":17819810296385754982,"digest":14661428787653736654,"turn":true,"device":953390274}',NULL,'{"turn":{"edition":1,"moment":{"unix_ms":1798518496903,"offset":0,"seed":3064454091},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[26,0],"restored":1,"correction":981,"estimated_tokens":2648,"prompt_hash":2305852290,"usage":{"prompt_tokens":2600,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":10289,"repeated_bytes":9392}}}','Tide 11: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(2090088141674399507,28,28,'{"parent":27,"made_ms":1798518497112,"role":"user","fingerprint":1213926324761416886,"digest":4359707734042098194}',NULL,NULL,'Day 12.');
INSERT INTO "nodes" VALUES(2090088141674399507,29,29,'{"parent":28,"made_ms":1798518497116,"role":"assistant","origin":"model","fingerprint":4228087102514627068,"digest":17695353568954620363,"turn":true,"device":953390274}','[[["memory","dropped_examples"],true],[["memory","dropped_messages"],15],[["memory","dropped_lore"],28],[["memory","chronicle","0"],{"start":0,"end":15,"text":"Sam hid a brass key, and talked of the tides."}]]','{"turn":{"edition":1,"moment":{"unix_ms":1798518497112,"offset":0,"seed":3632179272},"target":{"upstream":"tiny","model":"mock-model","context_tokens":3200},"from":[28,0],"restored":1,"quotes":[[2,0,9,9,false],[3,0,6,6,false],[5,0,6,5,false],[7,0,6,4,false],[9,0,6,3,false],[10,0,596,8,false],[11,0,6,2,false],[12,0,596,7,false],[13,0,6,1,false]],"chronicle":[{"start":0,"end":15,"text":"Sam hid a brass key, and talked of the tides."}],"correction":981,"estimated_tokens":1833,"prompt_hash":604750530,"usage":{"prompt_tokens":1806,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":7169,"repeated_bytes":328,"broken_by":"proxy:opener"}}}','Tide 12: the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, the water rose and fell again, ');
INSERT INTO "nodes" VALUES(4134914369525770508,0,0,'{"parent":0,"made_ms":1798518497323,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"d425bcb59d6b0fcdf21bfe707d8aa450645d20500bc46d90ceedeab15475d17e"],[["variables","message","stat_data"],{"hp":50,"log":["e0","e1","e2","e3","e4","e5","e6","e7","e8","e9","e10","e11","e12","e13","e14","e15","e16","e17","e18","e19","e20","e21","e22","e23","e24","e25","e26","e27","e28","e29","e30","e31","e32","e33","e34","e35","e36","e37","e38","e39"]}],[["variables","message","$shape"],{"members":{"log":{"meta":{"extensible":true}}}}],[["memory","seed"],1500547014]]',NULL,'');
INSERT INTO "nodes" VALUES(4134914369525770508,1,1,'{"parent":0,"made_ms":1798518497324,"role":"assistant","origin":{"greeting":0},"fingerprint":7108512519925799292,"digest":7598323883897829769}',NULL,'{"speaker":"Mira"}','Come in out of the wind, Sam.');
INSERT INTO "nodes" VALUES(4134914369525770508,2,2,'{"parent":1,"made_ms":1798518497325,"role":"assistant","origin":{"greeting":0},"fingerprint":10216773134226244711,"digest":5494237049424565165}',NULL,'{"speaker":"Pia"}','Mind the nets.');
INSERT INTO "nodes" VALUES(4134914369525770508,3,3,'{"parent":2,"made_ms":1798518497325,"role":"user","fingerprint":15768022701734810698,"digest":14283204077072241346}',NULL,NULL,'Evening, both.');
INSERT INTO "nodes" VALUES(4134914369525770508,4,4,'{"parent":3,"made_ms":1798518497328,"role":"assistant","origin":"model","fingerprint":4416505118308193711,"digest":15546066771161606113,"turn":true,"device":953390274}','[[["variables","message","stat_data","hp"],48],[["variables","message","delta_data"],{"hp":"50->48 "}],[["memory","client_text","text"],""],[["memory","fitted_to"],1000000]]','{"speaker":"Mira","turn":{"edition":1,"moment":{"unix_ms":1798518497325,"offset":0,"seed":17945719},"target":{"upstream":"strict","model":"mock-model","context_tokens":1000000},"from":[3,0],"correction":966,"estimated_tokens":337,"prompt_hash":3976970803,"usage":{"prompt_tokens":328,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1299,"repeated_bytes":0}}}','Evening.
<UpdateVariable>
_.add(''hp'', -2);
</UpdateVariable>');
INSERT INTO "nodes" VALUES(4134914369525770508,5,5,'{"parent":4,"made_ms":1798518497335,"role":"assistant","origin":"model","fingerprint":9422251706066547403,"digest":12924719462193548886,"turn":true,"device":953390274}','[[["variables","message","delta_data","hp"]]]','{"speaker":"Pia","turn":{"edition":1,"moment":{"unix_ms":1798518497333,"offset":0,"seed":421654203},"target":{"upstream":"strict","model":"mock-model","context_tokens":1000000},"from":[4,0],"restored":2,"correction":973,"estimated_tokens":362,"prompt_hash":15259477,"usage":{"prompt_tokens":349,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"reuse":{"bytes":1374,"repeated_bytes":571,"broken_by":"state:guidance"}}}','And to you.');
CREATE TABLE open_calls (
    id INTEGER PRIMARY KEY,
    player TEXT NOT NULL,
    is_chore INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    expires_ms INTEGER NOT NULL
) STRICT;
CREATE TABLE players (
    name TEXT PRIMARY KEY,
    key_hash TEXT UNIQUE,
    made_ms INTEGER NOT NULL,
    limits TEXT NOT NULL,
    provider_keys TEXT NOT NULL
) STRICT;
INSERT INTO "players" VALUES('Sam','c92c9d8d23651b68611a8c3c37294d90c82823b54f30efb5fdafd1253e8f67fb',1798518494548,'{"profiles":null,"upstreams":null,"max_tokens":null,"concurrent":null,"daily_tokens":1000000000,"monthly_cost":null,"upload_mib":null}','{}');
CREATE TABLE "profiles" (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    card TEXT,
    body TEXT NOT NULL,
    edited INTEGER NOT NULL,
    PRIMARY KEY (owner, name)
) STRICT;
INSERT INTO "profiles" VALUES('','mira','mira','{"card":"mira"}',0);
INSERT INTO "profiles" VALUES('','pia','pia','{"card":"pia"}',0);
INSERT INTO "profiles" VALUES('','game','mira','{"card":"mira","layout":"auto","status":"changes","memory":{"recall_tokens":"auto","chronicle":true}}',1);
INSERT INTO "profiles" VALUES('','long','pia','{"card":"pia","layout":"auto","status":"changes","memory":{"recall_tokens":"auto","chronicle":true}}',1);
INSERT INTO "profiles" VALUES('','pair',NULL,'{"members":[{"card":"mira","muted":false,"talkativeness":null},{"card":"pia","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":1},"layout":"auto","status":"changes","memory":{"recall_tokens":"auto","chronicle":true}}',1);
CREATE TABLE response_messages (
    hash BLOB NOT NULL UNIQUE,
    earlier BLOB,
    session INTEGER REFERENCES sessions ON DELETE CASCADE,
    made_ms INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE responses (
    id TEXT NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    session INTEGER REFERENCES sessions ON DELETE CASCADE,
    made_ms INTEGER NOT NULL,
    system BLOB,
    history BLOB,
    reply TEXT NOT NULL
) STRICT;
CREATE TABLE revisions (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    revision INTEGER NOT NULL,
    original TEXT NOT NULL,
    definition TEXT NOT NULL,
    summary TEXT NOT NULL,
    PRIMARY KEY (owner, item, revision),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT;
INSERT INTO "revisions" VALUES('','mira',1,'e9fee95743713344240513a8cf113a73facd42016e85a0ad4a3c5cbd4a39f6dc','e9fee95743713344240513a8cf113a73facd42016e85a0ad4a3c5cbd4a39f6dc','{"kind":"card","name":"Mira","warnings":["`personality` is missing; the default is used","`scenario` is missing; the default is used","`mes_example` is missing; the default is used","`creator_notes` is missing; the default is used","`system_prompt` is missing; the default is used","`post_history_instructions` is missing; the default is used","`tags` is missing; the default is used","`creator` is missing; the default is used","`character_version` is missing; the default is used","`extensions` is missing; the default is used","`group_only_greetings` is missing; the default is used","`extensions` of the card''s book is missing; the default is used"],"inert":[],"findings":[],"entries":2,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"wanted_book":null,"filename":"file.json","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":974,"added_ms":1798518494527,"saved_ms":null,"cause":"upload"}');
CREATE TABLE saved_providers (
    name TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL,
    sealed_key BLOB
) STRICT;
CREATE TABLE script_storage (
    namespace TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE session_casts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    cast_hash TEXT NOT NULL REFERENCES casts,
    PRIMARY KEY (session, cast_hash)
) STRICT, WITHOUT ROWID;
INSERT INTO "session_casts" VALUES(4134914369525770508,'9f949189a40650da829db441c00c1e2be534bc8b5457767378e563921fce0046');
INSERT INTO "session_casts" VALUES(2090088141674399507,'aa738d6679ee2da6c1a1081758af9f3651111c9eba2dfbee7f7f6273774d563c');
INSERT INTO "session_casts" VALUES(4134914369525770508,'d425bcb59d6b0fcdf21bfe707d8aa450645d20500bc46d90ceedeab15475d17e');
INSERT INTO "session_casts" VALUES(6572297929356573337,'ed352f9a2ce726f1e2c3191af3fdd9a42a53773da76c2cb7b41b74e1f7a3d44d');
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    used_ms INTEGER NOT NULL,
    body TEXT NOT NULL
, head INTEGER NOT NULL DEFAULT 0, version INTEGER NOT NULL DEFAULT 0, title TEXT, profile TEXT NOT NULL DEFAULT '', scope TEXT NOT NULL DEFAULT '', player TEXT) STRICT;
INSERT INTO "sessions" VALUES(2090088141674399507,1798518497116,'{"scope":8808899495783278565,"profile":"long","stage_token":"a309ce5c97309d76a0f2cfcd2f0dca45","conversation":null,"made_ms":1798518494588,"player":"Sam"}',29,27,NULL,'long','8808899495783278565','Sam');
INSERT INTO "sessions" VALUES(4134914369525770508,1798518497338,'{"scope":17063123819396668700,"profile":"pair","stage_token":"2e1d1e68538cb18697effeb6c7b12219","conversation":null,"made_ms":1798518497320,"player":"Sam"}',5,3,NULL,'pair','17063123819396668700','Sam');
INSERT INTO "sessions" VALUES(6572297929356573337,1798518494585,'{"scope":5101504742135564902,"profile":"game","stage_token":"ace7c4c06f923ec2f42257aeb0e12620","conversation":null,"made_ms":1798518494551,"player":"Sam"}',6,8,NULL,'game','5101504742135564902','Sam');
CREATE TABLE token_corrections (
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    per_thousand INTEGER NOT NULL,
    PRIMARY KEY (upstream, model)
) STRICT, WITHOUT ROWID;
INSERT INTO "token_corrections" VALUES('strict','mock-model',966);
INSERT INTO "token_corrections" VALUES('tiny','mock-model',978);
CREATE TABLE versions (
    subject TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;
INSERT INTO "versions" VALUES('profiles',6);
INSERT INTO "versions" VALUES('grants',1);
CREATE INDEX session_casts_by_cast ON session_casts (cast_hash);
CREATE INDEX items_by_original ON items (original);
CREATE INDEX items_by_definition ON items (definition);
CREATE INDEX items_by_link_name ON items (owner, kind, link_name);
CREATE INDEX items_by_name ON items (owner, kind, name);
CREATE INDEX items_by_wanted_book ON items (wanted_book) WHERE wanted_book IS NOT NULL;
CREATE INDEX item_blobs_by_blob ON item_blobs (blob_hash);
CREATE INDEX profiles_by_card ON profiles (card);
CREATE INDEX sessions_by_player ON sessions (player) WHERE player IS NOT NULL;
CREATE INDEX lookups_by_key ON lookups (key, context);
CREATE INDEX lookups_by_session ON lookups (session);
CREATE INDEX response_messages_by_session ON response_messages (session, made_ms);
CREATE INDEX responses_by_session ON responses (session, made_ms);
CREATE INDEX ledger_by_day ON ledger (day);
CREATE INDEX open_calls_by_player ON open_calls (player);
COMMIT;
PRAGMA user_version = 2;
