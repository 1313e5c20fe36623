PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE added_access (body TEXT NOT NULL);
INSERT INTO "added_access" VALUES('{"origins":["https://site.example"],"hosts":["rp.example"],"lan":false}');
CREATE TABLE amendments (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, node, number)
) STRICT;
INSERT INTO "amendments" VALUES(7612670124825958640,6,1,'{"made_ms":1798803066419,"by":"settings","changes":[[["memory","settings_revision"],2]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,2,'{"made_ms":1798803066429,"by":"settings","changes":[[["cast"],"33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e"],[["memory","settings_revision"],3]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,3,'{"made_ms":1798803066436,"by":"settings","changes":[[["cast"],"bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e"],[["memory","settings_revision"],4],[["memory","fitted_to"],0]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,4,'{"made_ms":1798803066442,"by":"settings","changes":[[["cast"],"d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf"],[["memory","settings_revision"],5]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,5,'{"made_ms":1798803066447,"by":"settings","changes":[[["memory","settings_revision"],6]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,6,'{"made_ms":1798803066456,"by":"settings","changes":[[["memory","settings_revision"],7]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,7,'{"made_ms":1798803066461,"by":"command","changes":[[["variables","message","stat_data","coins"],8],[["memory","settings_revision"],8]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,6,8,'{"made_ms":1798803066465,"by":"settings","changes":[[["memory","settings_revision"],9]]}');
INSERT INTO "amendments" VALUES(7612670124825958640,8,1,'{"made_ms":1798803066482,"by":"admin","changes":[[["variables","message","stat_data","oil"],2]]}');
INSERT INTO "amendments" VALUES(2243344582097333187,1,1,'{"made_ms":1798803066495,"by":"settings","changes":[[["cast"],"b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d"],[["variables","message","stat_data"],{"place":"","time":"","present":{},"health":100,"belongings":{},"quests":{}}],[["memory","settings_revision"],2],[["memory","tracker","keys","0"],"place"],[["memory","tracker","keys","1"],"time"],[["memory","tracker","keys","2"],"present"],[["memory","tracker","keys","3"],"health"],[["memory","tracker","keys","4"],"belongings"],[["memory","tracker","keys","5"],"quests"],[["memory","tracker","needs_first_reading"],true]]}');
INSERT INTO "amendments" VALUES(2243344582097333187,1,2,'{"made_ms":1798803066502,"by":"tracker","changes":[[["variables","message","stat_data","place"],"the cellar"],[["variables","message","stat_data","health"],70],[["memory","tracker","needs_first_reading"],false]]}');
INSERT INTO "amendments" VALUES(2243344582097333187,1,3,'{"made_ms":1798803066508,"by":"settings","changes":[[["cast"],"7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50"],[["memory","settings_revision"],3]]}');
INSERT INTO "amendments" VALUES(2243344582097333187,1,4,'{"made_ms":1798803066515,"by":"settings","changes":[[["memory","settings_revision"],4]]}');
INSERT INTO "amendments" VALUES(5859920924475555049,15,1,'{"made_ms":1798803070621,"by":"settings","changes":[[["memory","settings_revision"],2]]}');
INSERT INTO "amendments" VALUES(3373796786015284909,5,1,'{"made_ms":1798803070649,"by":"settings","changes":[[["cast"],"5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e"],[["memory","settings_revision"],2]]}');
INSERT INTO "amendments" VALUES(8851736088630966994,3,1,'{"made_ms":1798803070665,"by":"settings","changes":[[["memory","settings_revision"],2]]}');
CREATE TABLE blobs (
    hash TEXT NOT NULL UNIQUE,
    bytes BLOB NOT NULL
) STRICT;
INSERT INTO "blobs" VALUES('90bd08801602a14bdeb4a27ff40801bf9889dd1604e48051678e8f89e430fd02',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A20224D697261222C20226465736372697074696F6E223A20224D697261206D656E6473206E6574732E222C202266697273745F6D6573223A20224D69726120776176657320746F207B7B757365727D7D2E222C2022657874656E73696F6E73223A207B22776F726C64223A2022636F617374227D7D7D');
INSERT INTO "blobs" VALUES('69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A2022506961222C20226465736372697074696F6E223A2022506961206272657773207465612E222C202266697273745F6D6573223A202250696120776176657320746F207B7B757365727D7D2E227D7D');
INSERT INTO "blobs" VALUES('66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A2022546F62696E222C20226465736372697074696F6E223A2022546F62696E20726F7773207468652066657272792E222C202266697273745F6D6573223A2022546F62696E20776176657320746F207B7B757365727D7D2E227D7D');
INSERT INTO "blobs" VALUES('e0fa36ba9aaecdd7880221d896a7d918269c5ca69b0a8a2917c9d1da2b044761',X'7B226E616D65223A2022436F617374222C2022656E7472696573223A205B7B22636F6E7374616E74223A20747275652C2022636F6E74656E74223A202254686520726565662069732073686172702E227D2C207B22636F6D6D656E74223A20225B696E69747661725D222C2022636F6E74656E74223A202268703A2035305C6E636F696E733A20335C6E6F696C3A2039222C202264697361626C65223A20747275657D5D7D');
INSERT INTO "blobs" VALUES('2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70',X'7B226E616D65223A20224865726273222C2022656E7472696573223A205B7B22636F6E7374616E74223A20747275652C2022636F6E74656E74223A20224D696E742067726F7773206279207468652077656C6C2E227D5D7D');
INSERT INTO "blobs" VALUES('b65162d734fe6c6591cfbe34cdfba1716023e8c709681c008d031c968bf4a1bf',X'7B2274797065223A2022706572736F6E61222C20226E616D65223A20225772656E222C20226465736372697074696F6E223A20225772656E206472617773206D6170732E227D');
INSERT INTO "blobs" VALUES('b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1',X'7B226E616D65223A20225465727365222C202270726F6D707473223A205B7B226964656E746966696572223A20226D61696E222C2022636F6E74656E74223A202257726974652074657273656C792E227D2C207B226964656E746966696572223A20227665727365222C20226E616D65223A20227665727365222C2022636F6E74656E74223A20225268796D652E227D5D2C202270726F6D70745F6F72646572223A205B7B226368617261637465725F6964223A203130303030312C20226F72646572223A205B7B226964656E746966696572223A20226D61696E222C2022656E61626C6564223A20747275657D2C207B226964656E746966696572223A20227665727365222C2022656E61626C6564223A2066616C73657D2C207B226964656E746966696572223A2022776F726C64496E666F4265666F7265222C2022656E61626C6564223A20747275657D2C207B226964656E746966696572223A2022706572736F6E614465736372697074696F6E222C2022656E61626C6564223A20747275657D2C207B226964656E746966696572223A2022636861724465736372697074696F6E222C2022656E61626C6564223A20747275657D2C207B226964656E746966696572223A202263686174486973746F7279222C2022656E61626C6564223A20747275657D5D7D5D7D');
INSERT INTO "blobs" VALUES('714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b',X'7B2273706563223A202263686172615F636172645F7633222C2022737065635F76657273696F6E223A2022332E30222C202264617461223A207B226E616D65223A20224D697261222C20226465736372697074696F6E223A20224D697261206B6565707320746865206C69676874686F7573652E222C202266697273745F6D6573223A20224D69726120776176657320746F207B7B757365727D7D2E222C2022657874656E73696F6E73223A207B22776F726C64223A2022636F617374227D7D7D');
INSERT INTO "blobs" VALUES('06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9',X'7B226E616D65223A202253686F7265222C2022656E7472696573223A205B7B22636F6E7374616E74223A20747275652C2022636F6E74656E74223A202254686520726565662069732073686172702E227D2C207B22636F6D6D656E74223A20225B696E69747661725D222C2022636F6E74656E74223A202268703A2035305C6E636F696E733A20335C6E6F696C3A2039222C202264697361626C65223A20747275657D5D7D');
INSERT INTO "blobs" VALUES('6ace5e75724d3718de648cbdb45703686f30aa8492d8a19c0227ac99bd96f89f',X'7B226E616D65223A20224469617279222C2022656E7472696573223A205B7B22636F6E7374616E74223A20747275652C2022636F6E74656E74223A20224B69742066656172732062656C6C732E227D5D7D');
CREATE TABLE cast_blobs (
    cast_hash TEXT NOT NULL REFERENCES casts ON DELETE CASCADE,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (cast_hash, blob_hash)
) STRICT, WITHOUT ROWID;
INSERT INTO "cast_blobs" VALUES('2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "cast_blobs" VALUES('33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9');
INSERT INTO "cast_blobs" VALUES('33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b');
INSERT INTO "cast_blobs" VALUES('5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "cast_blobs" VALUES('5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
INSERT INTO "cast_blobs" VALUES('7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70');
INSERT INTO "cast_blobs" VALUES('7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
INSERT INTO "cast_blobs" VALUES('7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "cast_blobs" VALUES('83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9');
INSERT INTO "cast_blobs" VALUES('83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b');
INSERT INTO "cast_blobs" VALUES('8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "cast_blobs" VALUES('b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70');
INSERT INTO "cast_blobs" VALUES('b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
INSERT INTO "cast_blobs" VALUES('bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9');
INSERT INTO "cast_blobs" VALUES('bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b');
INSERT INTO "cast_blobs" VALUES('bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e','b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1');
INSERT INTO "cast_blobs" VALUES('bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70');
INSERT INTO "cast_blobs" VALUES('bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
INSERT INTO "cast_blobs" VALUES('d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9');
INSERT INTO "cast_blobs" VALUES('d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b');
INSERT INTO "cast_blobs" VALUES('d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf','b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1');
INSERT INTO "cast_blobs" VALUES('e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70');
INSERT INTO "cast_blobs" VALUES('ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "cast_blobs" VALUES('ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
CREATE TABLE casts (
    hash TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,
    pinned_ms INTEGER NOT NULL
) STRICT;
INSERT INTO "casts" VALUES('83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"Mira","tag_ids":null,"container":"json","original":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b","portrait":null,"definition":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b"},{"id":"coast","kind":"book","name":"Shore","link_name":"coast","tag_ids":null,"container":"json","original":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9","portrait":null,"definition":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066360);
INSERT INTO "casts" VALUES('33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"Mira","tag_ids":null,"container":"json","original":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b","portrait":null,"definition":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b"},{"id":"coast","kind":"book","name":"Shore","link_name":"coast","tag_ids":null,"container":"json","original":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9","portrait":null,"definition":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9"}],"settings":{"persona":{"name":"Wren","description":"Wren draws maps."},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066428);
INSERT INTO "casts" VALUES('bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"Mira","tag_ids":null,"container":"json","original":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b","portrait":null,"definition":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b"},{"id":"coast","kind":"book","name":"Shore","link_name":"coast","tag_ids":null,"container":"json","original":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9","portrait":null,"definition":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9"},{"id":"terse","kind":"preset","name":"Terse","link_name":"Terse","tag_ids":null,"container":"json","original":"b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1","portrait":null,"definition":"b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1"}],"settings":{"persona":{"name":"Wren","description":"Wren draws maps."},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066435);
INSERT INTO "casts" VALUES('d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf','{"files":[{"id":"mira","kind":"card","name":"Mira","link_name":"Mira","tag_ids":null,"container":"json","original":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b","portrait":null,"definition":"714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b"},{"id":"coast","kind":"book","name":"Shore","link_name":"coast","tag_ids":null,"container":"json","original":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9","portrait":null,"definition":"06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9"},{"id":"terse","kind":"preset","name":"Terse","link_name":"Terse","tag_ids":null,"container":"json","original":"b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1","portrait":null,"definition":"b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1"}],"settings":{"persona":{"name":"Wren","description":"Wren draws maps."},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{"verse":true},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066442);
INSERT INTO "casts" VALUES('bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"Pia","tag_ids":null,"container":"json","original":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f","portrait":null,"definition":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f"},{"id":"herbs","kind":"book","name":"Herbs","link_name":"Herbs","tag_ids":null,"container":"json","original":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70","portrait":null,"definition":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066486);
INSERT INTO "casts" VALUES('b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"Pia","tag_ids":null,"container":"json","original":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f","portrait":null,"definition":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f"},{"id":"herbs","kind":"book","name":"Herbs","link_name":"Herbs","tag_ids":null,"container":"json","original":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70","portrait":null,"definition":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"tracker":"adventure","repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066495);
INSERT INTO "casts" VALUES('7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"Pia","tag_ids":null,"container":"json","original":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f","portrait":null,"definition":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f"},{"id":"herbs","kind":"book","name":"Herbs","link_name":"Herbs","tag_ids":null,"container":"json","original":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70","portrait":null,"definition":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"tracker":"adventure","choices":2,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066508);
INSERT INTO "casts" VALUES('7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781','{"files":[{"id":"tobin","kind":"card","name":"Tobin","link_name":"Tobin","tag_ids":null,"container":"json","original":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff","portrait":null,"definition":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":2000,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":0,"chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803066560);
INSERT INTO "casts" VALUES('ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"Pia","tag_ids":null,"container":"json","original":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f","portrait":null,"definition":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f"},{"id":"tobin","kind":"card","name":"Tobin","link_name":"Tobin","tag_ids":null,"container":"json","original":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff","portrait":null,"definition":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[{"card":"pia","muted":false,"talkativeness":null},{"card":"tobin","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803070625);
INSERT INTO "casts" VALUES('5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e','{"files":[{"id":"pia","kind":"card","name":"Pia","link_name":"Pia","tag_ids":null,"container":"json","original":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f","portrait":null,"definition":"69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f"},{"id":"tobin","kind":"card","name":"Tobin","link_name":"Tobin","tag_ids":null,"container":"json","original":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff","portrait":null,"definition":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[{"card":"pia","muted":true,"talkativeness":null},{"card":"tobin","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803070649);
INSERT INTO "casts" VALUES('e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df','{"files":[{"id":"herbs","kind":"book","name":"Herbs","link_name":"Herbs","tag_ids":null,"container":"json","original":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70","portrait":null,"definition":"2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":"","client_names":{"character":"Odile","user":"Ash"}},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803070656);
INSERT INTO "casts" VALUES('2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf','{"files":[{"id":"tobin","kind":"card","name":"Tobin","link_name":"Tobin","tag_ids":null,"container":"json","original":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff","portrait":null,"definition":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff"}],"settings":{"persona":{"name":"Kit","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803070669);
INSERT INTO "casts" VALUES('8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53','{"files":[{"id":"tobin","kind":"card","name":"Tobin","link_name":"Tobin","tag_ids":null,"container":"json","original":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff","portrait":null,"definition":"66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff"}],"settings":{"persona":{"name":"Sam","description":""},"layout":"auto","context_tokens":null,"tools":false,"depth_injections":"keep","continue_mode":"instruction","world_info":{"scan_depth":5,"recursive":true,"case_sensitive":false,"match_whole_words":true,"include_names":true,"budget_tokens":null,"book_settings":false},"memory":{"recall_tokens":"auto","chronicle":true,"embeddings":null},"chores":null,"status":"changes","render":"auto","marks":true,"repair_updates":false,"modules":{},"members":[],"group":{"order":"natural","mode":"join","max_speakers":null},"note":null,"character_note":null,"global_variables":{},"card_book":true,"card_rules":true,"card_scripts":true},"chat":{"book":"","persona":"","scenario":"","examples":"","system_prompt":""},"persona_book":null,"modules":{},"edits":{"entries":{},"rules":{},"scripts":{}}}',1798803070681);
CREATE TABLE chapters (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    source INTEGER NOT NULL,
    first INTEGER NOT NULL,
    beyond INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (session, source, first)
) STRICT;
INSERT INTO "chapters" VALUES(5859920924475555049,7271320670263295596,0,7,'The tide turned.');
CREATE TABLE chat_claims (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    claimant TEXT NOT NULL,
    PRIMARY KEY (owner, item),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE TABLE command_runs (
                session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
                place INTEGER NOT NULL,
                body TEXT NOT NULL,
                PRIMARY KEY (session, place)
            ) STRICT;
INSERT INTO "command_runs" VALUES(7612670124825958640,-777458927586335606,'{"command":80700680097535,"answer":"The model no longer reads these, until `/rp unhide`. The game state stays as it is:\n\n```text\n4. The password is heron.\n```","revision":2,"amendments":1}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-2851292872148585630,'{"command":2658167981473288992,"answer":"From here on you are playing as:\n\n```text\nWren\n```","revision":3,"amendments":2}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-8136613006686205901,'{"command":9438147199806444864,"answer":"The story goes on with this preset:\n\n```text\nTerse\n```","revision":4,"amendments":3}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-8499584146233321430,'{"command":16483579447273385062,"answer":"Switched for this story:\n\n```text\non  verse\n```","revision":5,"amendments":4}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-3819505794009987006,'{"command":2333258550444268112,"answer":"The author''s note is now:\n\n```text\nKeep it short.\n```","revision":6,"amendments":5}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-6552078110158449740,'{"command":4656657449423877984,"answer":"This is in every prompt now, until `/rp forget 1`:\n\n```text\nWren owes Mira a debt.\n```","revision":7,"amendments":6}');
INSERT INTO "command_runs" VALUES(7612670124825958640,-1910082043327913610,'{"command":16208800991240193424,"answer":"Done.\n\n```text\ncoins = 8\n```","revision":8,"amendments":7}');
INSERT INTO "command_runs" VALUES(7612670124825958640,5146811627527133729,'{"command":907386170468664336,"answer":"No reply changes these values, until `/rp unlock PATH` or `/rp unlock all`. `/rp set` still does:\n\n```text\ncoins\n```","revision":9,"amendments":8}');
INSERT INTO "command_runs" VALUES(2243344582097333187,-2665511616818817272,'{"command":15967161264340674983,"answer":"The tracker keeps the scene, with your health, belongings and quests. It makes one more small call after each reply.","revision":2,"amendments":2}');
INSERT INTO "command_runs" VALUES(2243344582097333187,2548030917590567430,'{"command":3959837390932804911,"answer":"2 choices follow each reply. Send a number to take one, or write your own line.","revision":3,"amendments":3}');
INSERT INTO "command_runs" VALUES(2243344582097333187,3271557449742860349,'{"command":7605514945882328835,"answer":"Saved. This goes on from here:\n\n```text\n/rp load Doorstep\n```","revision":4,"amendments":4}');
INSERT INTO "command_runs" VALUES(5859920924475555049,-284745709530513073,'{"command":1557154743123284034,"answer":"The model reads your version from now on.\n\n**Chapter 1**, messages 1 to 7\n\n```text\nThe ferry sank.\n```","revision":2,"amendments":1}');
INSERT INTO "command_runs" VALUES(3373796786015284909,-4958352860337364370,'{"command":2953066121708618133,"answer":"The group is now:\n\n```text\nPia (muted)\nTobin\n```","revision":2,"amendments":1}');
INSERT INTO "command_runs" VALUES(8851736088630966994,-3976746810775836259,'{"command":9233512708866211103,"answer":"This is in every prompt now, until `/rp forget 1`:\n\n```text\nAsh has a brass key.\n```","revision":2,"amendments":1}');
CREATE TABLE default_upstream (name TEXT PRIMARY KEY);
CREATE TABLE defaults (
    owner TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
INSERT INTO "defaults" VALUES('','{"persona":{"name":"Sam","description":""},"world_info":{"scan_depth":5}}');
CREATE TABLE deleted_items (
            owner TEXT NOT NULL,
            id TEXT NOT NULL,
            number INTEGER NOT NULL,
            kind TEXT NOT NULL,
            name_key TEXT NOT NULL,
            original TEXT NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (owner, id)
        ) STRICT;
INSERT INTO "deleted_items" VALUES('','gulls',1,'book','69af7f76c7144e9d46ef09d088ee2670941f905094e0f427d57f3a72afb01695','bdb65b7b302bcb4c53496b8d656d5e82b0b30f3c1a3ecf832eabadac290eea53','{"id":"gulls","placements":[["pia",[{"listed":1}]]]}');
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
CREATE TABLE former_names (
            name_key TEXT NOT NULL,
            owner TEXT NOT NULL,
            item TEXT NOT NULL,
            PRIMARY KEY (name_key, owner, item),
            FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
        ) STRICT;
INSERT INTO "former_names" VALUES('06339b68b8a28979af314d2b63e99ac9e13c70d068aa23c13027404426268b48','','coast');
CREATE TABLE given_sessions (session BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE);
CREATE TABLE grants (
    owner TEXT NOT NULL,
    script TEXT NOT NULL,
    class TEXT NOT NULL,
    origin TEXT NOT NULL,
    approved INTEGER NOT NULL,
    PRIMARY KEY (owner, script, class, origin)
) STRICT, WITHOUT ROWID;
INSERT INTO "grants" VALUES('714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b','','image','https://pictures.example',1);
CREATE TABLE host_keys (key_hash TEXT PRIMARY KEY, name TEXT UNIQUE, made_ms BIGINT NOT NULL);
INSERT INTO "host_keys" VALUES('6d3d3ce780a7a7a639221f6533ac815c6ff13e219d3bfdb8f10c735724e23f74','Phone',1798803066335);
INSERT INTO "host_keys" VALUES('f509ebfa449e2884b8685d72d83529b233bab86867460f71414bd2ea74335756',NULL,1798803066336);
CREATE TABLE item_blobs (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (owner, item, blob_hash),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO "item_blobs" VALUES('','coast','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9');
INSERT INTO "item_blobs" VALUES('','herbs','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70');
INSERT INTO "item_blobs" VALUES('','tobin','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff');
INSERT INTO "item_blobs" VALUES('','pia','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f');
INSERT INTO "item_blobs" VALUES('3836c5f4cd9fe3e7e63c4c254081985c','diary','6ace5e75724d3718de648cbdb45703686f30aa8492d8a19c0227ac99bd96f89f');
INSERT INTO "item_blobs" VALUES('','mira','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b');
INSERT INTO "item_blobs" VALUES('','mira','90bd08801602a14bdeb4a27ff40801bf9889dd1604e48051678e8f89e430fd02');
INSERT INTO "item_blobs" VALUES('','wren','b65162d734fe6c6591cfbe34cdfba1716023e8c709681c008d031c968bf4a1bf');
INSERT INTO "item_blobs" VALUES('','terse','b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1');
INSERT INTO "item_blobs" VALUES('','coast','e0fa36ba9aaecdd7880221d896a7d918269c5ca69b0a8a2917c9d1da2b044761');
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
    summary TEXT NOT NULL, name_key TEXT NOT NULL DEFAULT '', link_key TEXT NOT NULL DEFAULT '', book_key TEXT,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, source)
) STRICT;
INSERT INTO "items" VALUES('','mira','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b','714b2116d915f35b3ae818caaffcaaae7931c849a6f7e7cc8dc0184d6a84f01b',2,'Mira',NULL,NULL,'card','Mira','mira mira  mira.json ',NULL,'{"kind":"card","name":"Mira","warnings":[{"code":"import-defaults-used","args":{"fields":[{"code":"field","args":{"name":"personality"}},{"code":"field","args":{"name":"scenario"}},{"code":"field","args":{"name":"mes_example"}},{"code":"field","args":{"name":"creator_notes"}},{"code":"field","args":{"name":"system_prompt"}},{"code":"field","args":{"name":"post_history_instructions"}},{"code":"field","args":{"name":"alternate_greetings"}},{"code":"field","args":{"name":"tags"}},{"code":"field","args":{"name":"creator"}},{"code":"field","args":{"name":"character_version"}},{"code":"field","args":{"name":"group_only_greetings"}}]}}],"inert":[],"findings":[],"entries":0,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{"book":"coast"},"filename":"mira.json","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":193,"added_ms":1798803066261,"saved_ms":1798803066300,"cause":"edit"}','c8f9a83f79dc9822c365e52d2741ab441090e52e1f03edde60fb128e53bafdf5','c8f9a83f79dc9822c365e52d2741ab441090e52e1f03edde60fb128e53bafdf5','06339b68b8a28979af314d2b63e99ac9e13c70d068aa23c13027404426268b48');
INSERT INTO "items" VALUES('','pia','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f','69e27fdc75fddff87ff135e03f58b2700bb4a2275393df71d65dc725f2217f5f',1,'Pia',NULL,NULL,'card','Pia','pia pia   ',NULL,'{"kind":"card","name":"Pia","warnings":[{"code":"import-defaults-used","args":{"fields":[{"code":"field","args":{"name":"personality"}},{"code":"field","args":{"name":"scenario"}},{"code":"field","args":{"name":"mes_example"}},{"code":"field","args":{"name":"creator_notes"}},{"code":"field","args":{"name":"system_prompt"}},{"code":"field","args":{"name":"post_history_instructions"}},{"code":"field","args":{"name":"alternate_greetings"}},{"code":"field","args":{"name":"tags"}},{"code":"field","args":{"name":"creator"}},{"code":"field","args":{"name":"character_version"}},{"code":"field","args":{"name":"extensions"}},{"code":"field","args":{"name":"group_only_greetings"}}]}}],"inert":[],"findings":[],"entries":0,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":145,"added_ms":1798803066270,"saved_ms":null,"cause":"upload"}','f612e5d76b4a55d1f199944087936a2a6d7423ae0b4025a99253fb54c7203bd6','f612e5d76b4a55d1f199944087936a2a6d7423ae0b4025a99253fb54c7203bd6',NULL);
INSERT INTO "items" VALUES('','tobin','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff','66428aa9ffcb4f5adef7a00216981a35e4623b939178334fedcac4c5f78f8aff',1,'Tobin',NULL,NULL,'card','Tobin','tobin tobin   ',NULL,'{"kind":"card","name":"Tobin","warnings":[{"code":"import-defaults-used","args":{"fields":[{"code":"field","args":{"name":"personality"}},{"code":"field","args":{"name":"scenario"}},{"code":"field","args":{"name":"mes_example"}},{"code":"field","args":{"name":"creator_notes"}},{"code":"field","args":{"name":"system_prompt"}},{"code":"field","args":{"name":"post_history_instructions"}},{"code":"field","args":{"name":"alternate_greetings"}},{"code":"field","args":{"name":"tags"}},{"code":"field","args":{"name":"creator"}},{"code":"field","args":{"name":"character_version"}},{"code":"field","args":{"name":"extensions"}},{"code":"field","args":{"name":"group_only_greetings"}}]}}],"inert":[],"findings":[],"entries":0,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":156,"added_ms":1798803066274,"saved_ms":null,"cause":"upload"}','335b98217822ce6222a3581411a9c9b1833433c860215c1e6475904634adc2ae','335b98217822ce6222a3581411a9c9b1833433c860215c1e6475904634adc2ae',NULL);
INSERT INTO "items" VALUES('','coast','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9','06ba8ffb48fd539ecfacfa89ca34644fe4b6a6ff45a7a6b4b983b34addd4a2e9',2,'Coast',NULL,NULL,'book','Shore','coast shore  coast.json ',NULL,'{"kind":"book","name":"Shore","former_names":["Coast"],"warnings":[],"inert":[],"findings":[],"entries":2,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"coast.json","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":165,"added_ms":1798803066277,"saved_ms":1798803066304,"cause":"edit"}','564b8670c7335f28aaf9dcebd23635f3974d6b6968533d65bfe8dd6b5fbd2b9c','06339b68b8a28979af314d2b63e99ac9e13c70d068aa23c13027404426268b48',NULL);
INSERT INTO "items" VALUES('','herbs','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70','2a422032531589a0e51e4ecd9b216b42411d6111dac8ecfc29c24790447c8f70',1,'Herbs',NULL,NULL,'book','Herbs','herbs herbs   ',NULL,'{"kind":"book","name":"Herbs","warnings":[],"inert":[],"findings":[],"entries":1,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":88,"added_ms":1798803066285,"saved_ms":null,"cause":"upload"}','498add7e203eb14addba674fccdf733c82ddccba9cc9fafe407816a1c3b6f447','498add7e203eb14addba674fccdf733c82ddccba9cc9fafe407816a1c3b6f447',NULL);
INSERT INTO "items" VALUES('','wren','b65162d734fe6c6591cfbe34cdfba1716023e8c709681c008d031c968bf4a1bf','b65162d734fe6c6591cfbe34cdfba1716023e8c709681c008d031c968bf4a1bf',1,'Wren',NULL,NULL,'persona','Wren','wren wren   ',NULL,'{"kind":"persona","name":"Wren","warnings":[],"inert":[],"findings":[],"entries":null,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":70,"added_ms":1798803066292,"saved_ms":null,"cause":"upload"}','9381f85720b195707dd8783f6a636b58718716f4fa5c0082a99f5c4ef738e690','9381f85720b195707dd8783f6a636b58718716f4fa5c0082a99f5c4ef738e690',NULL);
INSERT INTO "items" VALUES('','terse','b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1','b913ba9307cbe67d4dbaac94594d575b20d740dafb41472a15a527bbd4755ae1',1,'Terse',NULL,NULL,'preset','Terse','terse terse   ',NULL,'{"kind":"preset","name":"Terse","warnings":[],"inert":[],"findings":[],"entries":null,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":492,"added_ms":1798803066295,"saved_ms":null,"cause":"upload"}','29df88c51d602ee36e76773a807d9a15f323312f5a375c251b657985e410256b','29df88c51d602ee36e76773a807d9a15f323312f5a375c251b657985e410256b',NULL);
INSERT INTO "items" VALUES('3836c5f4cd9fe3e7e63c4c254081985c','diary','6ace5e75724d3718de648cbdb45703686f30aa8492d8a19c0227ac99bd96f89f','6ace5e75724d3718de648cbdb45703686f30aa8492d8a19c0227ac99bd96f89f',1,'Diary',NULL,NULL,'book','Diary','diary diary   ',NULL,'{"kind":"book","name":"Diary","warnings":[],"inert":[],"findings":[],"entries":1,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":81,"added_ms":1798803066350,"saved_ms":null,"cause":"upload"}','036641e257e8354a54d8a59fff7b689ed213481ddfd919d228b226722a78ddc3','036641e257e8354a54d8a59fff7b689ed213481ddfd919d228b226722a78ddc3',NULL);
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
INSERT INTO "ledger" VALUES('3836c5f4cd9fe3e7e63c4c254081985c','2027-01-01','tobin','main','mock-model',0,1,11,0,7,0.025);
CREATE TABLE listed_keys (key_hash TEXT PRIMARY KEY);
CREATE TABLE lookups (
    key INTEGER NOT NULL,
    context INTEGER NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL
) STRICT;
INSERT INTO "lookups" VALUES(-652867103935109683,3624291432584068349,7612670124825958640,3);
INSERT INTO "lookups" VALUES(-947019049329642014,3624291432584068349,7612670124825958640,3);
INSERT INTO "lookups" VALUES(2914277698177319092,3624291432584068349,7612670124825958640,4);
INSERT INTO "lookups" VALUES(-730813638966166906,3624291432584068349,7612670124825958640,4);
INSERT INTO "lookups" VALUES(1863014964720160303,-2883440460433960553,7612670124825958640,6);
INSERT INTO "lookups" VALUES(-7675184993346386139,3264271800505378942,7612670124825958640,8);
INSERT INTO "lookups" VALUES(-5731493941503958109,3264271800505378942,7612670124825958640,8);
INSERT INTO "lookups" VALUES(3890600997782425880,0,2243344582097333187,0);
INSERT INTO "lookups" VALUES(3890600997782425880,0,2243344582097333187,0);
INSERT INTO "lookups" VALUES(3890600997782425880,0,2243344582097333187,0);
INSERT INTO "lookups" VALUES(1943565277604281238,-1419906282978673031,2243344582097333187,3);
INSERT INTO "lookups" VALUES(5885111764833243061,-1419906282978673031,2243344582097333187,3);
INSERT INTO "lookups" VALUES(7651031593331523209,-5768131353751360796,2243344582097333187,5);
INSERT INTO "lookups" VALUES(5153448116691287046,5999492860899402304,5859920924475555049,3);
INSERT INTO "lookups" VALUES(-824574922876668580,5999492860899402304,5859920924475555049,3);
INSERT INTO "lookups" VALUES(5869386722614628819,2156190855820004081,5859920924475555049,5);
INSERT INTO "lookups" VALUES(-5545337663779628889,2156190855820004081,5859920924475555049,5);
INSERT INTO "lookups" VALUES(-7518854965596243980,-5708192389220317583,5859920924475555049,7);
INSERT INTO "lookups" VALUES(-8887479954564043062,-5708192389220317583,5859920924475555049,7);
INSERT INTO "lookups" VALUES(-7076840133082394036,8908282361598197433,5859920924475555049,9);
INSERT INTO "lookups" VALUES(-5712167929547123551,8908282361598197433,5859920924475555049,9);
INSERT INTO "lookups" VALUES(-3537471523000172527,3049383724906349830,5859920924475555049,11);
INSERT INTO "lookups" VALUES(239106328441291232,3049383724906349830,5859920924475555049,11);
INSERT INTO "lookups" VALUES(8108809112070900790,-4394262237595141537,5859920924475555049,13);
INSERT INTO "lookups" VALUES(473749252740806494,-4394262237595141537,5859920924475555049,13);
INSERT INTO "lookups" VALUES(-4261514359292176489,-4300530273467637645,5859920924475555049,15);
INSERT INTO "lookups" VALUES(61916886885362011,-4300530273467637645,5859920924475555049,15);
INSERT INTO "lookups" VALUES(1766816078636379392,3228688429507460899,3373796786015284909,4);
INSERT INTO "lookups" VALUES(1766816078636379392,1194627841892090604,3373796786015284909,5);
INSERT INTO "lookups" VALUES(7251716881796288468,0,3373796786015284909,3);
INSERT INTO "lookups" VALUES(-6393797521821791988,3007231290674365459,8851736088630966994,3);
INSERT INTO "lookups" VALUES(-6326862854747053527,3007231290674365459,8851736088630966994,3);
INSERT INTO "lookups" VALUES(-35095122654555709,0,8851736088630966994,2);
INSERT INTO "lookups" VALUES(-1311172831811275934,-7517851638471288233,983503748046182255,3);
INSERT INTO "lookups" VALUES(-5552212344163230603,-7517851638471288233,983503748046182255,3);
INSERT INTO "lookups" VALUES(4447500599592404497,3896545428943009431,-4295451595429358867,3);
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
    text TEXT, edited_text TEXT,
    UNIQUE (session, id)
) STRICT;
INSERT INTO "nodes" VALUES(7612670124825958640,0,0,'{"parent":0,"made_ms":1798803066364,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963"],[["variables","message","stat_data"],{"hp":50,"coins":3,"oil":9}],[["variables","message","$shape"],{}],[["memory","seed"],2473749211],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,1,1,'{"parent":0,"made_ms":1798803066366,"role":"assistant","origin":{"greeting":0},"fingerprint":3226422222084660630,"digest":1128105936979538851}',NULL,NULL,'Mira waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,2,2,'{"parent":1,"made_ms":1798803066385,"role":"user","fingerprint":3624291432584068349,"digest":1673600811735706173,"lead_in":true}',NULL,NULL,'I jump.',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,3,3,'{"parent":2,"made_ms":1798803066389,"role":"assistant","origin":"model","fingerprint":2331283856336450250,"digest":4150995204224764068,"turn":true,"device":573842505}','[[["variables","message","stat_data","hp"],20],[["variables","message","delta_data"],{"hp":"50->20 "}],[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803066385,"offset":0,"seed":3594036007},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[2,0],"settings":1,"estimated_tokens":213,"prompt_hash":449579203,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":802,"repeated_bytes":0}}}','You land on rocks.
<UpdateVariable>_.add(''hp'', -30);</UpdateVariable>',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,4,4,'{"parent":2,"made_ms":1798803066403,"role":"assistant","origin":"model","fingerprint":12079260884500792479,"digest":11307646398186903811,"turn":true,"device":573842505}','[[["variables","message","stat_data","hp"],45],[["variables","message","delta_data"],{"hp":"50->45 "}],[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"reasoning":"Be kind.","turn":{"moment":{"unix_ms":1798803066399,"offset":0,"seed":1731443515},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"generation":"swipe","from":[2,0],"settings":1,"estimated_tokens":213,"prompt_hash":449579203,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":802,"repeated_bytes":802}}}','You land on straw.
<UpdateVariable>_.add(''hp'', -5);</UpdateVariable>',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,5,5,'{"parent":4,"made_ms":1798803066409,"role":"user","fingerprint":15563303613275591063,"digest":16382622505859904001}',NULL,NULL,'The password is heron.',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,6,6,'{"parent":5,"made_ms":1798803066414,"role":"assistant","origin":"model","fingerprint":9852353872978154312,"digest":9553753079000160518,"turn":true,"device":573842505}','[[["variables","message","delta_data","hp"]]]','{"turn":{"moment":{"unix_ms":1798803066409,"offset":0,"seed":2515971211},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[5,0],"settings":1,"estimated_tokens":244,"prompt_hash":106417401,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":905,"repeated_bytes":454,"broken_by":"proxy:tag"}}}','Mira frowns.',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,7,7,'{"parent":6,"made_ms":1798803066470,"role":"user","fingerprint":3264271800505378942,"digest":6891094754763197464,"lead_in":true,"base":[6,8]}',NULL,NULL,'I climb.',NULL);
INSERT INTO "nodes" VALUES(7612670124825958640,8,8,'{"parent":7,"made_ms":1798803066474,"role":"assistant","origin":"model","fingerprint":8941627591721591207,"digest":67061290650152971,"turn":true,"device":573842505}','[[["variables","message","stat_data","hp"],44],[["variables","message","delta_data","hp"],"45->44 "],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803066470,"offset":0,"seed":3454944326},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[7,0],"settings":9,"estimated_tokens":230,"prompt_hash":87057581,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":851,"repeated_bytes":6,"broken_by":"proxy:main"}}}','The stairs creak.
<UpdateVariable>_.add(''hp'', -1);</UpdateVariable>','The stairs sing.
<UpdateVariable>_.add(''hp'', -1);</UpdateVariable>');
INSERT INTO "nodes" VALUES(2243344582097333187,0,0,'{"parent":0,"made_ms":1798803066487,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a"],[["memory","seed"],2849570994],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,1,1,'{"parent":0,"made_ms":1798803066488,"role":"assistant","origin":{"greeting":0},"fingerprint":13635213850441182254,"digest":9285370288653695396}',NULL,NULL,'Pia waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,2,2,'{"parent":1,"made_ms":1798803066522,"role":"user","fingerprint":17026837790730878585,"digest":18067788624159694492,"lead_in":true,"base":[1,4]}',NULL,'{"roll":{"formula":"1d20+3","total":21,"target":2,"working":"[18] + 3"}}','I force the hatch.

[🎲 1d20+3 = 21 vs 2: the attempt succeeds]',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,3,3,'{"parent":2,"made_ms":1798803066534,"role":"assistant","origin":"model","fingerprint":4065110076100305429,"digest":11322143348263558354,"turn":true,"device":573842505}','[[["memory","tracker","choices","0"],"I climb out."],[["memory","tracker","choices","1"],"I dig."],[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803066522,"offset":0,"seed":3997046856},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[2,0],"settings":4,"estimated_tokens":157,"prompt_hash":1629196792,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":573,"repeated_bytes":0},"tracker":{"purpose":"tracker","upstream":"main","model":"mock-model","messages":2,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"answer":"{\"changes\": {\"place\": \"the cellar\", \"health\": 70}, \"choices\": [\"I climb out.\", \"I dig.\"]}"}}}','The hatch gives way.',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,4,4,'{"parent":3,"made_ms":1798803066540,"role":"user","fingerprint":12678612719958190820,"digest":4082762266558306950}','[[["memory","tracker","choices"],[]]]',NULL,'I drink the vinegar.',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,5,5,'{"parent":4,"made_ms":1798803066549,"role":"assistant","origin":"model","fingerprint":12927569946612257791,"digest":15719245597634325433,"turn":true,"device":573842505}','[[["memory","tracker","choices","0"],"I climb out."],[["memory","tracker","choices","1"],"I dig."]]','{"turn":{"moment":{"unix_ms":1798803066541,"offset":0,"seed":2042197211},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[4,0],"settings":4,"estimated_tokens":175,"prompt_hash":3474617419,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":626,"repeated_bytes":502,"broken_by":"proxy:tag"},"tracker":{"purpose":"tracker","upstream":"main","model":"mock-model","messages":2,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"answer":"{\"changes\": {\"place\": \"the cellar\", \"health\": 70}, \"choices\": [\"I climb out.\", \"I dig.\"]}"}}}','It burns.',NULL);
INSERT INTO "nodes" VALUES(2243344582097333187,6,6,'{"parent":5,"made_ms":1798803066557,"role":"user","origin":{"rewind":2},"fingerprint":8633258432855181933,"digest":2043457082634960772}',NULL,'{"hidden":true}','',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,0,0,'{"parent":0,"made_ms":1798803066562,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781"],[["memory","seed"],3750585080],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,1,1,'{"parent":0,"made_ms":1798803066562,"role":"assistant","origin":{"greeting":0},"fingerprint":3821628341392590166,"digest":17441682274938775665}',NULL,NULL,'Tobin waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,2,2,'{"parent":1,"made_ms":1798803066569,"role":"user","fingerprint":5999492860899402304,"digest":15177015431391216420,"lead_in":true}',NULL,NULL,'Day 1.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,3,3,'{"parent":2,"made_ms":1798803066574,"role":"assistant","origin":"model","fingerprint":11457035395955804424,"digest":14006654328613275794,"turn":true,"device":573842505}','[[["memory","client_text","text"],""],[["memory","fitted_to"],2000]]','{"turn":{"moment":{"unix_ms":1798803066569,"offset":0,"seed":3048442666},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[2,0],"settings":1,"estimated_tokens":120,"prompt_hash":2553199419,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":431,"repeated_bytes":0}}}','Night 1. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,4,4,'{"parent":3,"made_ms":1798803067082,"role":"user","fingerprint":2156190855820004081,"digest":2677331561001672255}',NULL,NULL,'Day 2.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,5,5,'{"parent":4,"made_ms":1798803067090,"role":"assistant","origin":"model","fingerprint":14609884281744799079,"digest":2824326911327020089,"turn":true,"device":573842505}',NULL,'{"turn":{"moment":{"unix_ms":1798803067082,"offset":0,"seed":1086865266},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[4,0],"settings":1,"estimated_tokens":357,"prompt_hash":2317661447,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":1358,"repeated_bytes":431}}}','Night 2. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,6,6,'{"parent":5,"made_ms":1798803067602,"role":"user","fingerprint":12738551684489234033,"digest":17499885291801989018}',NULL,NULL,'Day 3.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,7,7,'{"parent":6,"made_ms":1798803067605,"role":"assistant","origin":"model","fingerprint":879141502654412323,"digest":9279928576911685590,"turn":true,"device":573842505}',NULL,'{"turn":{"moment":{"unix_ms":1798803067602,"offset":0,"seed":319215341},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[6,0],"settings":1,"estimated_tokens":594,"prompt_hash":4192054285,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":2285,"repeated_bytes":1358}}}','Night 3. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,8,8,'{"parent":7,"made_ms":1798803068113,"role":"user","fingerprint":8908282361598197433,"digest":2972250374837873852}',NULL,NULL,'Day 4.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,9,9,'{"parent":8,"made_ms":1798803068116,"role":"assistant","origin":"model","fingerprint":17356818618852252851,"digest":391621835075307205,"turn":true,"device":573842505}',NULL,'{"turn":{"moment":{"unix_ms":1798803068113,"offset":0,"seed":2311485413},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[8,0],"settings":1,"estimated_tokens":831,"prompt_hash":2604570446,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":3212,"repeated_bytes":2285}}}','Night 4. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,10,10,'{"parent":9,"made_ms":1798803068624,"role":"user","fingerprint":3049383724906349830,"digest":17572829371512693270}',NULL,NULL,'Day 5.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,11,11,'{"parent":10,"made_ms":1798803068627,"role":"assistant","origin":"model","fingerprint":13213009061749879492,"digest":15276273295057214626,"turn":true,"device":573842505}',NULL,'{"turn":{"moment":{"unix_ms":1798803068624,"offset":0,"seed":2977074545},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[10,0],"settings":1,"estimated_tokens":1068,"prompt_hash":3014486017,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":4139,"repeated_bytes":3212}}}','Night 5. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,12,12,'{"parent":11,"made_ms":1798803069134,"role":"user","fingerprint":14052481836114410079,"digest":8897258293895675263}',NULL,NULL,'Day 6.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,13,13,'{"parent":12,"made_ms":1798803069141,"role":"assistant","origin":"model","fingerprint":8862057313414740721,"digest":1971410111401225971,"turn":true,"device":573842505}',NULL,'{"turn":{"moment":{"unix_ms":1798803069135,"offset":0,"seed":1565337523},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[12,0],"settings":1,"estimated_tokens":1305,"prompt_hash":3898753707,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":5066,"repeated_bytes":4139}}}','Night 6. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,14,14,'{"parent":13,"made_ms":1798803070104,"role":"user","fingerprint":14146213800241913971,"digest":8359314706005177980}',NULL,NULL,'Day 7.',NULL);
INSERT INTO "nodes" VALUES(5859920924475555049,15,15,'{"parent":14,"made_ms":1798803070114,"role":"assistant","origin":"model","fingerprint":7036152629484201032,"digest":9877137678080195527,"turn":true,"device":573842505}','[[["memory","dropped_examples"],true],[["memory","dropped_messages"],7],[["memory","chronicle","0"],{"start":0,"end":7,"text":"The tide turned.","key":7271320670263295596}],[["memory","cut_key"],1961726150478316108]]','{"turn":{"moment":{"unix_ms":1798803070104,"offset":0,"seed":170886206},"target":{"upstream":"main","model":"mock-model","context_tokens":2000},"from":[14,0],"settings":1,"chronicle":[{"start":0,"end":7,"text":"The tide turned.","key":7271320670263295596}],"estimated_tokens":828,"prompt_hash":2432154976,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":3218,"repeated_bytes":370,"broken_by":"proxy:opener"}}}','Night 7. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in. Waves roll in.',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,0,0,'{"parent":0,"made_ms":1798803070627,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1"],[["memory","seed"],775101706],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,1,1,'{"parent":0,"made_ms":1798803070629,"role":"assistant","origin":{"greeting":0},"fingerprint":13635213850441182254,"digest":9285370288653695396}',NULL,'{"speaker":"Pia"}','Pia waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,2,2,'{"parent":1,"made_ms":1798803070629,"role":"assistant","origin":{"greeting":0},"fingerprint":3821628341392590166,"digest":17441682274938775665}',NULL,'{"speaker":"Tobin"}','Tobin waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,3,3,'{"parent":2,"made_ms":1798803070636,"role":"user","fingerprint":3228688429507460899,"digest":4488065469556918544,"lead_in":true}',NULL,NULL,'Who is there?',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,4,4,'{"parent":3,"made_ms":1798803070640,"role":"assistant","origin":"model","fingerprint":1194627841892090604,"digest":7332442125578218,"turn":true,"device":573842505}','[[["memory","moving","0"],"proxy:nudge"],[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"speaker":"Pia","turn":{"moment":{"unix_ms":1798803070637,"offset":0,"seed":2358879098},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[3,0],"settings":1,"estimated_tokens":171,"prompt_hash":3627922583,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":636,"repeated_bytes":0}}}','Only us.',NULL);
INSERT INTO "nodes" VALUES(3373796786015284909,5,5,'{"parent":4,"made_ms":1798803070643,"role":"assistant","origin":"model","fingerprint":1194627841892090604,"digest":7332442125578218,"turn":true,"device":573842505}',NULL,'{"speaker":"Tobin","turn":{"moment":{"unix_ms":1798803070641,"offset":0,"seed":642174781},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[4,0],"settings":1,"estimated_tokens":184,"prompt_hash":3129908688,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":664,"repeated_bytes":557,"broken_by":"proxy:nudge"}}}','Only us.',NULL);
INSERT INTO "nodes" VALUES(8851736088630966994,0,0,'{"parent":0,"made_ms":1798803070657,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df"],[["memory","seed"],2225857649],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(8851736088630966994,1,1,'{"parent":0,"made_ms":1798803070657,"role":"assistant","fingerprint":4848123786067288652,"digest":15291042070884767290}',NULL,NULL,'The ferry is late, and so are you.',NULL);
INSERT INTO "nodes" VALUES(8851736088630966994,2,2,'{"parent":1,"made_ms":1798803070657,"role":"user","fingerprint":3007231290674365459,"digest":17266632946546021137,"lead_in":true}',NULL,'{"speaker":"Ash"}','I knock.',NULL);
INSERT INTO "nodes" VALUES(8851736088630966994,3,3,'{"parent":2,"made_ms":1798803070660,"role":"assistant","origin":"model","fingerprint":13839338711317211236,"digest":10597229064523044790,"turn":true,"device":573842505}','[[["memory","client_text","text"],"Be vivid.\n<Odile''s Persona>Odile hates fog.</Odile''s Persona>"],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803070657,"offset":0,"seed":1836608449},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[2,0],"settings":1,"estimated_tokens":142,"prompt_hash":4265840880,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":518,"repeated_bytes":0}}}','Odile opens the door.',NULL);
INSERT INTO "nodes" VALUES(983503748046182255,0,0,'{"parent":0,"made_ms":1798803070671,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf"],[["memory","seed"],1368819714],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(983503748046182255,1,1,'{"parent":0,"made_ms":1798803070671,"role":"assistant","origin":{"greeting":0},"fingerprint":15654119304349637034,"digest":7762069013741093332}',NULL,NULL,'Tobin waves to Kit.',NULL);
INSERT INTO "nodes" VALUES(983503748046182255,2,2,'{"parent":1,"made_ms":1798803070671,"role":"user","fingerprint":10928892435238263383,"digest":18362903875939695040}',NULL,NULL,'I hail the ferry.',NULL);
INSERT INTO "nodes" VALUES(983503748046182255,3,3,'{"parent":2,"made_ms":1798803070675,"role":"assistant","origin":"model","fingerprint":3842669548450309521,"digest":702250939859840368,"turn":true,"device":573842505}','[[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803070671,"offset":0,"seed":1661727406},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[2,0],"settings":1,"estimated_tokens":123,"prompt_hash":4238458578,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":442,"repeated_bytes":0}}}','Tobin turns the boat.',NULL);
INSERT INTO "nodes" VALUES(-4295451595429358867,0,0,'{"parent":0,"made_ms":1798803070682,"role":"system","fingerprint":0,"digest":14268580782706176861}','[[["cast"],"8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53"],[["memory","seed"],1018624462],[["memory","settings_revision"],1]]',NULL,'',NULL);
INSERT INTO "nodes" VALUES(-4295451595429358867,1,1,'{"parent":0,"made_ms":1798803070682,"role":"assistant","origin":{"greeting":0},"fingerprint":3821628341392590166,"digest":17441682274938775665}',NULL,NULL,'Tobin waves to Sam.',NULL);
INSERT INTO "nodes" VALUES(-4295451595429358867,2,2,'{"parent":1,"made_ms":1798803070682,"role":"user","fingerprint":3896545428943009431,"digest":15166513668741827983}',NULL,NULL,'What is the fare?',NULL);
INSERT INTO "nodes" VALUES(-4295451595429358867,3,3,'{"parent":2,"made_ms":1798803070686,"role":"assistant","origin":"model","fingerprint":17277159529931902670,"digest":9795105219292572863,"turn":true,"device":573842505}','[[["memory","client_text","text"],""],[["memory","fitted_to"],65536]]','{"turn":{"moment":{"unix_ms":1798803070682,"offset":0,"seed":2402247770},"target":{"upstream":"main","model":"mock-model","context_tokens":65536},"from":[2,0],"settings":1,"estimated_tokens":123,"prompt_hash":312903422,"usage":{"prompt_tokens":11,"cached_tokens":null,"cache_write_tokens":null,"completion_tokens":7},"cost":[0.025,0.0],"reuse":{"bytes":442,"repeated_bytes":0}}}','A penny.',NULL);
CREATE TABLE open_calls (
    id BIGINT PRIMARY KEY,
    is_chore BOOLEAN NOT NULL,
    expires_ms BIGINT NOT NULL,
    day TEXT NOT NULL,
    player TEXT NOT NULL,
    profile TEXT NOT NULL,
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    own_key BOOLEAN NOT NULL,
    calls BIGINT NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    cached_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    cost DOUBLE PRECISION NOT NULL
);
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    key_hash TEXT UNIQUE,
    made_ms INTEGER NOT NULL,
    limits TEXT NOT NULL,
    provider_keys TEXT NOT NULL
, name TEXT, unproven_keys TEXT NOT NULL DEFAULT '[]') STRICT;
INSERT INTO "players" VALUES('3836c5f4cd9fe3e7e63c4c254081985c','923500105fdbe6ab3c5efecc23e76a1bbdbae5b9cadd25f3ae2bbb309dd50c08',1798803066341,'{"profiles":null,"upstreams":null,"models":null,"max_tokens":null,"concurrent":null,"daily_tokens":900000,"monthly_cost":null,"upload_mib":null}','{}','Kitty','[]');
CREATE TABLE "profiles" (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    card TEXT,
    body TEXT NOT NULL,
    edited INTEGER NOT NULL,
    PRIMARY KEY (owner, name)
) STRICT;
INSERT INTO "profiles" VALUES('','mira','mira','{"card":"mira"}',0);
INSERT INTO "profiles" VALUES('','pia','pia','{"card":"pia","books":["herbs"]}',1);
INSERT INTO "profiles" VALUES('','tobin','tobin','{"card":"tobin"}',0);
INSERT INTO "profiles" VALUES('','long','tobin','{"card":"tobin","context_tokens":2000,"memory":{"recall_tokens":0}}',1);
INSERT INTO "profiles" VALUES('','pair',NULL,'{"members":[{"card":"pia","muted":false,"talkativeness":null},{"card":"tobin","muted":false,"talkativeness":null}],"group":{"order":"list","mode":"join","max_speakers":null}}',1);
INSERT INTO "profiles" VALUES('','site',NULL,'{"books":["herbs"]}',1);
CREATE TABLE reload_requests (
    item TEXT PRIMARY KEY,
    made_ms BIGINT NOT NULL,
    is_taken BOOLEAN NOT NULL,
    reloaded BIGINT,
    failed BIGINT
);
CREATE TABLE response_rows (
            address BLOB NOT NULL UNIQUE,
            session INTEGER REFERENCES sessions ON DELETE CASCADE,
            used_ms INTEGER NOT NULL,
            sealed BLOB NOT NULL
        ) STRICT;
INSERT INTO "response_rows" VALUES(X'C722DA8D4C73FC3B4C743327D9CEB9E22A779635E1B46463BA39D3A98531E447',-4295451595429358867,1798761600000,X'BC5540C22D852889A14129D587976A484EFC561D8D81F38923352EE7D26C4339A3B60E01DED827C3B28E519B34DC3108431DA74A1C166DD9BF716FD8');
INSERT INTO "response_rows" VALUES(X'ACF491E2949366931A0DD076D106396605FC3FA3F4ED68D5412642D5B5080B57',-4295451595429358867,1798761600000,X'1EAED5341F3E66CC20EB4EF8E5E9E25E54B439385E54132887ABB7F2706FF960697059DD848B3924D43BA5C7AD1146CB923EE14DD14099C44B7EBE3BB42E3F00D1564C89E416FC9C02445619B76CAC49C34D160D4F516B3562365FC51DC4479D2A032931099FD6C303C9EF89F45655EAA9CAB97F30829A4938CC3FD3A41A76D17EF1A3D3FDF343AF6E6AE4996FFEEDFAC1');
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
INSERT INTO "revisions" VALUES('','mira',1,'90bd08801602a14bdeb4a27ff40801bf9889dd1604e48051678e8f89e430fd02','90bd08801602a14bdeb4a27ff40801bf9889dd1604e48051678e8f89e430fd02','{"kind":"card","name":"Mira","warnings":[{"code":"import-defaults-used","args":{"fields":[{"code":"field","args":{"name":"personality"}},{"code":"field","args":{"name":"scenario"}},{"code":"field","args":{"name":"mes_example"}},{"code":"field","args":{"name":"creator_notes"}},{"code":"field","args":{"name":"system_prompt"}},{"code":"field","args":{"name":"post_history_instructions"}},{"code":"field","args":{"name":"alternate_greetings"}},{"code":"field","args":{"name":"tags"}},{"code":"field","args":{"name":"creator"}},{"code":"field","args":{"name":"character_version"}},{"code":"field","args":{"name":"group_only_greetings"}}]}}],"inert":[],"findings":[],"entries":0,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{"book":"coast"},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":true,"bytes":183,"added_ms":1798803066261,"saved_ms":null,"cause":"upload"}');
INSERT INTO "revisions" VALUES('','coast',1,'e0fa36ba9aaecdd7880221d896a7d918269c5ca69b0a8a2917c9d1da2b044761','e0fa36ba9aaecdd7880221d896a7d918269c5ca69b0a8a2917c9d1da2b044761','{"kind":"book","name":"Coast","warnings":[],"inert":[],"findings":[],"entries":2,"rules":null,"messages":null,"creator":"","tags":[],"tavern_tags":[],"profile":null,"links":{},"filename":"","container":"json","artwork":null,"portrait":null,"lacks_icon":false,"bytes":165,"added_ms":1798803066277,"saved_ms":null,"cause":"upload"}');
CREATE TABLE saved_providers (
    name TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL,
    sealed_key BLOB
, sealed_headers TEXT NOT NULL DEFAULT '{}') STRICT;
INSERT INTO "saved_providers" VALUES('spare','{"base_url":"http://127.0.0.1:38667/v1","model":"spare-model"}',X'4C1F547E8EB8CD7A5D239C041BF63B6B99C1C7EC23216CEA5035A839651A37D7376060CF','{"x-team":[38,227,79,183,21,77,84,111,103,105,252,151,126,91,72,40,1,80,145,93,130,23,208,128,153,133,223,255,130,200,162,133]}');
CREATE TABLE script_storage (
    namespace TEXT PRIMARY KEY,
    body TEXT NOT NULL
, player TEXT) STRICT;
CREATE TABLE session_calls (
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    calls BIGINT NOT NULL,
    prompt_tokens BIGINT,
    cached_tokens BIGINT,
    cache_write_tokens BIGINT,
    completion_tokens BIGINT,
    unreported_tokens BIGINT NOT NULL,
    paid DOUBLE PRECISION,
    saved DOUBLE PRECISION,
    PRIMARY KEY (session, purpose)
);
INSERT INTO "session_calls" VALUES(2243344582097333187,'tracker',3,33,NULL,NULL,21,0,7.50000000000000111022e-02,0.0);
INSERT INTO "session_calls" VALUES(5859920924475555049,'chronicle',1,11,NULL,NULL,7,0,0.025,0.0);
CREATE TABLE session_casts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    cast_hash TEXT NOT NULL REFERENCES casts,
    PRIMARY KEY (session, cast_hash)
) STRICT, WITHOUT ROWID;
INSERT INTO "session_casts" VALUES(983503748046182255,'2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf');
INSERT INTO "session_casts" VALUES(7612670124825958640,'33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e');
INSERT INTO "session_casts" VALUES(3373796786015284909,'5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e');
INSERT INTO "session_casts" VALUES(2243344582097333187,'7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50');
INSERT INTO "session_casts" VALUES(5859920924475555049,'7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781');
INSERT INTO "session_casts" VALUES(7612670124825958640,'83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963');
INSERT INTO "session_casts" VALUES(-4295451595429358867,'8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53');
INSERT INTO "session_casts" VALUES(2243344582097333187,'b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d');
INSERT INTO "session_casts" VALUES(7612670124825958640,'bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e');
INSERT INTO "session_casts" VALUES(2243344582097333187,'bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a');
INSERT INTO "session_casts" VALUES(7612670124825958640,'d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf');
INSERT INTO "session_casts" VALUES(8851736088630966994,'e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df');
INSERT INTO "session_casts" VALUES(3373796786015284909,'ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1');
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    used_ms INTEGER NOT NULL,
    body TEXT NOT NULL
, head INTEGER NOT NULL DEFAULT 0, version INTEGER NOT NULL DEFAULT 0, title TEXT, profile TEXT NOT NULL DEFAULT '', scope TEXT NOT NULL DEFAULT '', player TEXT, cast_hash TEXT, card_names TEXT NOT NULL DEFAULT '') STRICT;
INSERT INTO "sessions" VALUES(-4295451595429358867,1798803070686,'{"scope":1601263524787809462,"profile":"tobin","stage_token":"4ce5f29bb8803be66f2d3b28ea482ffb","conversation":null,"made_ms":1798803070682,"is_hosts":true}',3,1,NULL,'tobin','1601263524787809462',NULL,'8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53','Tobin');
INSERT INTO "sessions" VALUES(983503748046182255,1798803070675,'{"scope":5282755984094367049,"profile":"tobin","stage_token":"768f39aeaac7b1d6e2f80d49cb426e53","conversation":null,"made_ms":1798803070670,"player":"3836c5f4cd9fe3e7e63c4c254081985c","is_hosts":false}',3,1,NULL,'tobin','5282755984094367049','3836c5f4cd9fe3e7e63c4c254081985c','2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf','Tobin');
INSERT INTO "sessions" VALUES(2243344582097333187,1798803066557,'{"scope":6608744436119755678,"profile":"pia","stage_token":"4eb849e20e0951271d8264dc7b008636","conversation":null,"made_ms":1798803066487,"is_hosts":true}',6,10,NULL,'pia','6608744436119755678',NULL,'7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50','Pia');
INSERT INTO "sessions" VALUES(3373796786015284909,1798803070649,'{"scope":11336412732641066183,"profile":"pair","stage_token":"5f2ca6ac5223eaafa1d5d456149c24b4","conversation":null,"made_ms":1798803070627,"is_hosts":true}',5,5,NULL,'pair','11336412732641066183',NULL,'5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e','Pia
Tobin');
INSERT INTO "sessions" VALUES(5859920924475555049,1798803070622,'{"scope":9695616572125922528,"profile":"long","stage_token":"68249f15bb6b05a627426de9aa4a80f2","conversation":null,"made_ms":1798803066562,"is_hosts":true}',15,16,NULL,'long','9695616572125922528',NULL,'7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781','Tobin');
INSERT INTO "sessions" VALUES(7612670124825958640,1798803066482,'{"scope":11239270913011206653,"profile":"mira","stage_token":"8f4b137469d1924543f2bd77ee8e8a8b","conversation":null,"made_ms":1798803066362,"is_hosts":true}',8,19,'The lighthouse','mira','11239270913011206653',NULL,'d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf','Mira');
INSERT INTO "sessions" VALUES(8851736088630966994,1798803070665,'{"scope":13085572233028096951,"profile":"site","stage_token":"4d5c31c526f946dc0a0952477ce0db8e","conversation":null,"made_ms":1798803070657,"is_hosts":true}',3,2,NULL,'site','13085572233028096951',NULL,'e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df','Odile');
CREATE TABLE settings_revisions (
                session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
                number INTEGER NOT NULL,
                body TEXT NOT NULL,
                PRIMARY KEY (session, number)
            ) STRICT;
INSERT INTO "settings_revisions" VALUES(7612670124825958640,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","mira"],"83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963"],[["casts","profile"],"mira"],[["casts","current"],"83d8a22f5ed8b8dbe62b5f7194c737ee9e81718ff93028b99a252a8b8cbc0963"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,2,'{"node":6,"setting":{"messages":[5]},"in_chat":true,"changes":[[["hidden","0"],5]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,3,'{"node":6,"setting":"persona","in_chat":true,"changes":[[["choices","persona"],{"name":"Wren","description":"Wren draws maps."}],[["casts","current"],"33602eda12ddb5fbfbd092e9cc0db9b2c8b5d26c556c8277dbdc480bfa74a32e"],[["former_names","6"],"Sam"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,4,'{"node":6,"setting":"preset","in_chat":true,"changes":[[["choices","preset"],"terse"],[["casts","current"],"bb8d9c3d859b377fe7041aaef620df7022367314e24a08c64a8371b140be845e"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,5,'{"node":6,"setting":"modules","in_chat":true,"changes":[[["choices","modules","verse"],true],[["casts","current"],"d676b1556741a9d0933204ffb716f922ad9f5d27e2eed073bb5bbef028465abf"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,6,'{"node":6,"setting":"note","in_chat":true,"changes":[[["note"],{"text":"Keep it short.","position":"in_chat","depth":4,"role":"system","interval":1}]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,7,'{"node":6,"setting":"pins","in_chat":true,"changes":[[["pins","0"],"Wren owes Mira a debt."]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,8,'{"node":6,"setting":{"values":[["message",[["stat_data","coins"],8]]]},"in_chat":true,"changes":[]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,9,'{"node":6,"setting":"locks","in_chat":true,"changes":[[["locks","0"],"coins"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,10,'{"node":8,"setting":{"messages":[8]},"changes":[[["edits","8"],"The stairs sing.\n<UpdateVariable>_.add(''hp'', -1);</UpdateVariable>"]]}');
INSERT INTO "settings_revisions" VALUES(7612670124825958640,11,'{"node":8,"setting":{"values":[["message",[["stat_data","oil"],2]]]},"changes":[]}');
INSERT INTO "settings_revisions" VALUES(2243344582097333187,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","pia"],"bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a"],[["casts","profile"],"pia"],[["casts","current"],"bd3a36993b2b842e6ade5926ba9462f1837b10a0f895b6bdc5ae23c981e9775a"]]}');
INSERT INTO "settings_revisions" VALUES(2243344582097333187,2,'{"node":1,"setting":"tracker","in_chat":true,"changes":[[["choices","tracker"],"adventure"],[["casts","current"],"b5c5e63c9171bcd7ff9af2ca15269e108c0f8e40b29c600097cf6c3a85eaec8d"]]}');
INSERT INTO "settings_revisions" VALUES(2243344582097333187,3,'{"node":1,"setting":"choices","in_chat":true,"changes":[[["choices","suggested_lines"],2],[["casts","current"],"7566fc93d2844601e61b9e96e68ba2f97ea634b4cc65da3f26cb8bdad9888c50"]]}');
INSERT INTO "settings_revisions" VALUES(2243344582097333187,4,'{"node":1,"setting":"saves","in_chat":true,"changes":[[["saves","0"],{"name":"Doorstep","node":1,"amendments":3,"revision":3}]]}');
INSERT INTO "settings_revisions" VALUES(5859920924475555049,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","long"],"7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781"],[["casts","profile"],"long"],[["casts","current"],"7648922502176a47db1e5fb351803e9d8ca7f06a9b7630d9ba0e2c060d160781"]]}');
INSERT INTO "settings_revisions" VALUES(5859920924475555049,2,'{"node":15,"setting":"chapters","in_chat":true,"changes":[[["chapters","7271320670263295596"],"The ferry sank."]]}');
INSERT INTO "settings_revisions" VALUES(3373796786015284909,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","pair"],"ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1"],[["casts","profile"],"pair"],[["casts","current"],"ead96d5ae4871a706bcb7daa319e95a6760038b8d1ee2f10469e926f86be33a1"]]}');
INSERT INTO "settings_revisions" VALUES(3373796786015284909,2,'{"node":5,"setting":"mutes","in_chat":true,"changes":[[["choices","muted","pia"],true],[["casts","current"],"5d18acb52d95e848e89855b9d3e6aedd9dbd4e94dff78427dd6f6ce1dc9bc22e"]]}');
INSERT INTO "settings_revisions" VALUES(8851736088630966994,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","site"],"e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df"],[["casts","profile"],"site"],[["casts","current"],"e57a63ceb2028b7b553c604892bede04749103942ff231643347a4f16d7096df"]]}');
INSERT INTO "settings_revisions" VALUES(8851736088630966994,2,'{"node":3,"setting":"pins","in_chat":true,"changes":[[["pins","0"],"Ash has a brass key."]]}');
INSERT INTO "settings_revisions" VALUES(983503748046182255,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","tobin"],"2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf"],[["casts","profile"],"tobin"],[["casts","current"],"2ba95094f7d47a318f746933ab350565cfe4aab42dc8570a4fdc7280137d55cf"]]}');
INSERT INTO "settings_revisions" VALUES(-4295451595429358867,1,'{"node":0,"setting":"profile","changes":[[["casts","pinned","tobin"],"8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53"],[["casts","profile"],"tobin"],[["casts","current"],"8e4f5ecdba49e0281e24050315f0815f8d59a137279de62a2811f7d01dab8c53"]]}');
CREATE TABLE token_corrections (
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    per_thousand INTEGER NOT NULL,
    PRIMARY KEY (upstream, model)
) STRICT, WITHOUT ROWID;
CREATE TABLE versions (
    subject TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;
INSERT INTO "versions" VALUES('grants',1);
INSERT INTO "versions" VALUES('access',1);
INSERT INTO "versions" VALUES('providers',1);
CREATE INDEX session_casts_by_cast ON session_casts (cast_hash);
CREATE INDEX items_by_original ON items (original);
CREATE INDEX items_by_definition ON items (definition);
CREATE INDEX item_blobs_by_blob ON item_blobs (blob_hash);
CREATE INDEX profiles_by_card ON profiles (card);
CREATE INDEX sessions_by_player ON sessions (player) WHERE player IS NOT NULL;
CREATE INDEX lookups_by_key ON lookups (key, context);
CREATE INDEX lookups_by_session ON lookups (session);
CREATE INDEX ledger_by_day ON ledger (day);
CREATE UNIQUE INDEX players_by_name ON players (name);
CREATE INDEX open_calls_by_player ON open_calls (player);
CREATE INDEX response_rows_by_session ON response_rows (session, used_ms);
CREATE INDEX items_by_name_key ON items (name_key, owner, kind);
CREATE INDEX items_by_link_key ON items (link_key, owner, kind);
CREATE INDEX items_by_book_key ON items (book_key);
CREATE INDEX revisions_by_original ON revisions (original);
CREATE INDEX edited_profiles ON profiles (owner, name) WHERE edited;
CREATE INDEX former_names_by_item ON former_names (owner, item);
COMMIT;
PRAGMA user_version = 3;
