BEGIN TRANSACTION;
CREATE TABLE casts (
	agent TEXT NOT NULL, 
	found TEXT NOT NULL, 
	PRIMARY KEY (agent)
);
INSERT INTO "casts" VALUES('cast_and_terms','{"script_fingerprint":2243554133883635601,"speakers":[["葵",3],["蓮",2]],"terms":[]}');
CREATE TABLE correction_pins (
	entry TEXT NOT NULL, 
	line_keys TEXT NOT NULL, 
	PRIMARY KEY (entry)
);
CREATE TABLE existing_translations (
	language TEXT NOT NULL, 
	followed TEXT NOT NULL, 
	PRIMARY KEY (language)
);
INSERT INTO "existing_translations" VALUES('en','[]');
CREATE TABLE latest_files (
	export TEXT NOT NULL, 
	digests TEXT NOT NULL, 
	PRIMARY KEY (export)
);
INSERT INTO "latest_files" VALUES('en.jsonl','{"en.jsonl": ["828b8f58bc3a708334d603b4"]}');
CREATE TABLE line_states (
	language TEXT NOT NULL, 
	"key" BIGINT NOT NULL, 
	basis BIGINT NOT NULL, 
	waiting TEXT NOT NULL, 
	text TEXT, 
	origin TEXT NOT NULL, 
	run_id TEXT, 
	terms_fingerprint BIGINT NOT NULL, 
	details TEXT, 
	PRIMARY KEY (language, "key")
)
 WITHOUT ROWID

;
INSERT INTO "line_states" VALUES('',1,-2832923902629500950,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',2,8235849869512778220,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',3,1891771549489093444,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',4,-8504038108556382146,'{"1":["new"]}',NULL,'to_do',NULL,0,'{}');
INSERT INTO "line_states" VALUES('',5,-1412627535408222967,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":381202877409902916}');
INSERT INTO "line_states" VALUES('',6,9103069836486593063,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":381202877409902916}');
INSERT INTO "line_states" VALUES('',7,7834450644554605572,'{"0":["set aside"],"1":["new"],"2":["set aside"]}',NULL,'to_do',NULL,0,'{"was_refused":true}');
INSERT INTO "line_states" VALUES('',8,-4194179313562033633,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":261904012668581894}');
INSERT INTO "line_states" VALUES('en',1,-805277828094954416,'{}','en viximsslbuslkefyyltasufabyynlitacykeci!','edited','01a2c2b2-b02e-74f9-904c-d62e818d6dab',-1037033215526684080,'{"findings":[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}],"issue_count":2,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',2,316248082813312428,'{}','en hu{name}kelulydicytifaketaxs','model','01a2c2b2-b02e-74f9-904c-d62e818d6dab',0,NULL);
INSERT INTO "line_states" VALUES('en',3,7811766322890614532,'{}','en hu<b>tabapnyr</b>ci
nngilujltawajivnxs','model','01a2c2b2-b02e-74f9-904c-d62e818d6dab',0,NULL);
INSERT INTO "line_states" VALUES('en',4,-12523149474050946,'{}','……！','copied',NULL,0,NULL);
INSERT INTO "line_states" VALUES('en',5,-7328127784181345975,'{}','en humrynxlluceslxnpnfyxs!','edited','01a2c2b2-b02e-74f9-904c-d62e818d6dab',0,'{"issue_count":1,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',6,611519710447973991,'{}','en hujamsbrtalubykejihuxs!','edited','01a2c2b2-b02e-74f9-904c-d62e818d6dab',0,'{"issue_count":1,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',7,1914482276511258692,'{"0":["set aside"]}',NULL,'set_aside',NULL,0,'{"reason":"simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).","was_refused":true}');
INSERT INTO "line_states" VALUES('en',8,-5484438747448992161,'{}','en gslyglfaslcaxedegikeci','model','01a2c2b2-b02e-74f9-904c-d62e818d6dab',0,NULL);
CREATE TABLE line_versions (
	id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	run_id TEXT NOT NULL, 
	line_id TEXT NOT NULL, 
	scene_id TEXT, 
	speaker TEXT, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE lines (
	"key" BIGINT NOT NULL, 
	line_id TEXT NOT NULL, 
	scene_id TEXT, 
	speaker TEXT, 
	text TEXT NOT NULL, 
	line TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "lines" VALUES(1,'cape_1','cape',NULL,'　岬の灯台に、今夜も明かりがともった。','{"line_id":"cape_1","text":"　岬の灯台に、今夜も明かりがともった。","route_id":"main_1","scene_id":"cape","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(2,'cape_2','cape','葵','「{name}、鍵は持ってきた？」','{"line_id":"cape_2","text":"「{name}、鍵は持ってきた？」","route_id":"main_1","scene_id":"cape","speaker":"葵","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(3,'cape_3','cape','蓮','「<b>もちろん</b>。
忘れるわけないよ」','{"line_id":"cape_3","text":"「<b>もちろん</b>。\n忘れるわけないよ」","route_id":"main_1","scene_id":"cape","speaker":"蓮","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(4,'cape_4','cape','葵','……！','{"line_id":"cape_4","text":"……！","route_id":"main_1","scene_id":"cape","speaker":"葵","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(5,'pier_1','pier','蓮','「嵐が来る前に帰ろう」','{"line_id":"pier_1","text":"「嵐が来る前に帰ろう」","route_id":"main_1","scene_id":"pier","speaker":"蓮","note":"He is shouting","max_length":200,"file":"script.jsonl","metadata":{"extra":{"note":"He is shouting","max_length":200}}}');
INSERT INTO "lines" VALUES(6,'pier_2','pier','葵','「猫の手も借りたいね」','{"line_id":"pier_2","text":"「猫の手も借りたいね」","route_id":"main_1","scene_id":"pier","speaker":"葵","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(7,'pier_3','pier',NULL,'誰も口にしてはならない合言葉があった。','{"line_id":"pier_3","text":"誰も口にしてはならない合言葉があった。","route_id":"main_1","scene_id":"pier","file":"script.jsonl"}');
INSERT INTO "lines" VALUES(8,'pier_4','pier',NULL,'船は静かに港を離れた。','{"line_id":"pier_4","text":"船は静かに港を離れた。","route_id":"main_1","scene_id":"pier","file":"script.jsonl"}');
CREATE TABLE notes (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE parsed_script (
	source TEXT NOT NULL, 
	part TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (source, part)
);
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','unit_of',X'0000000001000000020000000300000004000000050000000600000007000000');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','place_of',X'0000000001000000020000000300000004000000050000000600000007000000');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','fingerprints',X'6F914FCA618AA958691780B90B794DF2C16D3D1DEA08469ABB065D19BC72FD098C1B4F2E64B2636CA2FC1ADF107D52FE815240A1836BBFEC9A54964CFBACCD45');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','text_fingerprints',X'7E8F42DCB0B928B5B69136B46F24212477FB8E539843CB6B00B169F690B22B218EED92F99461F7A867C9925FE655FE6ECB0D346BCDC6E735CD0573CAFF28A5AF');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','_trait_numbers',X'0000000001000000020000000300000004000000050000000600000006000000');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','header',X'7B22747261697473223A5B5B2263617065222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C6E756C6C2C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D2C5B2263617065222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C22E891B5222C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D2C5B2263617065222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C22E893AE222C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D2C5B2263617065222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C22E891B5222C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C66616C73652C66616C73655D2C5B2270696572222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C22E893AE222C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D2C5B2270696572222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C22E891B5222C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D2C5B2270696572222C227363726970742E6A736F6E6C222C226D61696E5F31222C6E756C6C2C6E756C6C2C226469616C6F677565222C2267656E65726963222C6E756C6C2C6E756C6C2C747275652C747275652C66616C73655D5D2C22736B6970706564223A5B5D2C22617474656E74696F6E223A5B5D2C227761726E696E6773223A5B5D7D');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','lines/000000000',X'78019D94CD4AC34010C75F45F62C7E9F8A78F6218412EB6AA36D5A92084229641691B6A6D6EA4145A5F8554AAB6D110A8A82EFE2B8313DF9083A590553118D420ED96598F9CDCCFFBF3996D20D1ED717588C25B42C8F8FB36166F3359BCEE838F2FA12A1FD0C1D59E922B4D081A7BB923C3F4221BCFD2D844D14250417A14137086708357404A53033ABF647DAB4A61B2AAD95E0E15214B5A8A73815B212A69EB54796AD8C9162F9D7DC57A68930939B33B434CF134ABFDC43E8782EA8C2758432957FB927827264022BCBB5156E12845FED45279A1C209A9E9F51ED9FA028A3D89D1EA5B323E60CF9B08FC2454153AA2054119A08EB280AFF04DC6D47079CFA047C74EAF4BDDC035D455BCBDF8792D5B939281D57F6B64919DEF105F52F8BB49A96BCE90603828D48FD07298938C4A2FA3732762099593EA45B43569264A61B4B1497D6D6E2296E2CD949169B181BFB5E5B14C66D6D41B33516CB3152B9A97E22E6CCE707B5A99A1ED4E6B3DB22BF7845DAB8904E4DB9A3162C1DAEFED97444552A96902AFD26CD5AC80A399288F610C81E9D4080A2F82E43B95DF01B8E5FA523D9F72FDEFD58CCEFDE554C2121FA855B82E81F1F04EF06B4BC9B0E8A9DFEE169E09188EFC64FB5DF002CBC0057');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','plain/000000000',X'78014D8FDD4AC3401085EF7DEA3D83485213D3EA85152DC19F96D2A82942A162C177F138DBE4AA8FA067632F84BD999D6FCE0F43F0B767E2758FD6AB35D130E0FB63E44F77348BD30BE29C36220A62A91FE291A819EC87A110DA971BA28D0586C58228B53EEC449403912EEE6925ED4A4727FE39A515346956C4845811A7B42CE15F61A177D8211DFA662CCF389B8BF55CA28D6FD749076747E97DD12876CC25651EEA21649DD4F092886E25DCBC525C71D784B2B5C9CFF23F571F67DD3274138DEAF6AF5897BD0BED6737A93A9AB86D6997FDED430A3E54FF05A370D049');
INSERT INTO "parsed_script" VALUES('26f0b667d9bb7714969a23247e23729029709cb171257fd87cce877d4c0a16bb','keys',X'01000000000000000200000000000000030000000000000004000000000000000500000000000000060000000000000007000000000000000800000000000000');
CREATE TABLE rentl_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT rentl_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "rentl_version" VALUES('0003');
CREATE TABLE reply_modes (
	model TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	PRIMARY KEY (model)
);
INSERT INTO "reply_modes" VALUES('http://endpoint.invalid/v1 simulated','json_schema');
CREATE TABLE requests (
	request_id TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	phase TEXT NOT NULL, 
	language TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	line_count INTEGER NOT NULL, 
	endpoint TEXT NOT NULL, 
	model TEXT NOT NULL, 
	failed BOOLEAN NOT NULL, 
	is_retry BOOLEAN NOT NULL, 
	error TEXT, 
	seconds DOUBLE NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	total_tokens BIGINT NOT NULL, 
	cache_read_tokens BIGINT NOT NULL, 
	cache_write_tokens BIGINT NOT NULL, 
	reasoning_tokens BIGINT NOT NULL, 
	request_count INTEGER NOT NULL, 
	tool_calls INTEGER NOT NULL, 
	cost_usd DOUBLE, 
	unknown_usage_requests INTEGER NOT NULL, 
	unknown_cost_requests INTEGER NOT NULL, 
	PRIMARY KEY (request_id)
);
INSERT INTO "requests" VALUES('01a2c2b2-b5ac-724d-8214-e0afd8a3dc87','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','glossary_curator',2,'local','simulated',0,0,NULL,1.42896829997880558948e-02,327,41,368,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b64d-7b34-b49d-04024ff4db2c','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',4,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',1.58450159997300943359e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b645-7932-a5d4-d1c56d5f225f','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',3,'local','simulated',0,0,NULL,3.15717339999537216499e-02,250,47,297,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b66f-741b-a5d0-404a2fcc64b8','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',4,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',1.2897908000013558194e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b68b-72e2-a06d-6db5baa8659b','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',2,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',0.00716994499998691,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b686-7a92-b865-b3bd44fe696d','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',2,'local','simulated',0,0,NULL,2.42468900000858411658e-02,231,47,278,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b6ac-7445-9b8b-24eef84d4130','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.02729510001518065109e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b6ae-7162-bdc5-43cba5afd5b7','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',1,'local','simulated',0,0,NULL,2.8111590000207797857e-02,217,44,261,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b6d2-7b8c-b99f-ffc311d475c1','01a2c2b2-b02e-74f9-904c-d62e818d6dab','context','','scene_summarizer',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',1.28776189999371126759e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b732-7f0c-95db-84898b7f4576','01a2c2b2-b02e-74f9-904c-d62e818d6dab','pretranslation','','idiom_labeler',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.4328103000243572751e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b730-7fae-a825-fe0ebe7d6c80','01a2c2b2-b02e-74f9-904c-d62e818d6dab','pretranslation','','idiom_labeler',6,'local','simulated',0,0,NULL,3.24273599999287398532e-02,394,4,398,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b760-71c8-864b-64c4c28cb2e2','01a2c2b2-b02e-74f9-904c-d62e818d6dab','pretranslation','','idiom_labeler',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',9.06801200017071096226e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b7ba-72ee-a8c9-48aba7301567','01a2c2b2-b02e-74f9-904c-d62e818d6dab','translate','en','direct_translator',6,'local','simulated',0,0,NULL,1.81628970003657741472e-02,527,53,580,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b7c0-780a-b217-7992b954ec81','01a2c2b2-b02e-74f9-904c-d62e818d6dab','translate','en','direct_translator',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',1.32009229996583599131e-02,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b7f0-7ccb-8ccc-e70af825a645','01a2c2b2-b02e-74f9-904c-d62e818d6dab','translate','en','direct_translator',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',5.92132300016601220704e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c2b2-b84f-71be-8054-a732623e000b','01a2c2b2-b02e-74f9-904c-d62e818d6dab','qa','en','style_guide_critic',6,'local','simulated',0,0,NULL,1.34067280000635946635e-02,574,75,649,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c2b2-b89d-76a7-81b6-6044e34933a0','01a2c2b2-b02e-74f9-904c-d62e818d6dab','edit','en','basic_editor',3,'local','simulated',0,0,NULL,9.92261800001870142295e-03,443,27,470,0,0,0,1,0,NULL,0,1);
CREATE TABLE results (
	id INTEGER NOT NULL, 
	shelf TEXT NOT NULL, 
	language TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	"key" BIGINT NOT NULL, 
	input_fingerprint BIGINT NOT NULL, 
	terms_fingerprint BIGINT NOT NULL, 
	recipe_fingerprint BIGINT NOT NULL, 
	outcome TEXT NOT NULL, 
	text TEXT, 
	data TEXT, 
	run_id TEXT NOT NULL, 
	request_id TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "results" VALUES(1,'context/glossary_curator','en','glossary_curator',-2175209485480800303,-5235342721303710488,0,689423512296335672,'done','je','{"term":{"term":"葵","language":"en","translation":"je","note":null,"is_name":false,"proposed":true},"character":null}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b5ac-724d-8214-e0afd8a3dc87');
INSERT INTO "results" VALUES(2,'context/glossary_curator','en','glossary_curator',-442091284027761020,6311428326503010311,0,689423512296335672,'done','va','{"term":{"term":"蓮","language":"en","translation":"va","note":null,"is_name":false,"proposed":true},"character":null}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b5ac-724d-8214-e0afd8a3dc87');
INSERT INTO "results" VALUES(3,'context/scene_summarizer','','scene_summarizer',1,6388789699012432239,0,-1168003945035306014,'done','The friends meet at Vugubamr and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"eab228079e7c2b12","characters":["葵","蓮"]}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b645-7932-a5d4-d1c56d5f225f');
INSERT INTO "results" VALUES(4,'context/scene_summarizer','','scene_summarizer',2,-986999652060489879,0,-1168003945035306014,'done',NULL,'{"passage":"eab228079e7c2b12"}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b645-7932-a5d4-d1c56d5f225f');
INSERT INTO "results" VALUES(5,'context/scene_summarizer','','scene_summarizer',3,-7330161541892969023,0,-1168003945035306014,'done',NULL,'{"passage":"eab228079e7c2b12"}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b645-7932-a5d4-d1c56d5f225f');
INSERT INTO "results" VALUES(6,'context/scene_summarizer','','scene_summarizer',5,7810282322133982092,0,-1168003945035306014,'done','The friends meet at Xuprtepr and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"54a4dff4f5fc144","characters":["蓮","葵"]}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b686-7a92-b865-b3bd44fe696d');
INSERT INTO "results" VALUES(7,'context/scene_summarizer','','scene_summarizer',6,-120896728569545566,0,-1168003945035306014,'done',NULL,'{"passage":"54a4dff4f5fc144"}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b686-7a92-b865-b3bd44fe696d');
INSERT INTO "results" VALUES(8,'context/scene_summarizer','','scene_summarizer',8,5029866554164401306,0,-1168003945035306014,'done','The friends meet at Hnsrwuhy and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"3a2784fd85c3806","characters":[]}','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b6ae-7162-bdc5-43cba5afd5b7');
INSERT INTO "results" VALUES(9,'context/scene_summarizer','','scene_summarizer',7,-1387271947116588415,0,-1168003945035306014,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(10,'pretranslation/idiom_labeler','','idiom_labeler',1,6388789699012432239,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(11,'pretranslation/idiom_labeler','','idiom_labeler',2,-986999652060489879,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(12,'pretranslation/idiom_labeler','','idiom_labeler',3,-7330161541892969023,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(13,'pretranslation/idiom_labeler','','idiom_labeler',5,7810282322133982092,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(14,'pretranslation/idiom_labeler','','idiom_labeler',6,-120896728569545566,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(15,'pretranslation/idiom_labeler','','idiom_labeler',8,5029866554164401306,0,333856249508790571,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b730-7fae-a825-fe0ebe7d6c80');
INSERT INTO "results" VALUES(16,'pretranslation/idiom_labeler','','idiom_labeler',7,-1387271947116588415,0,333856249508790571,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(17,'translate','en','direct_translator',1,6388789699012432239,-1037033215526684080,2827365331977551827,'done','en viximsslbuslkefyyltasufabyynlitacykeci',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(18,'translate','en','direct_translator',2,-986999652060489879,0,2827365331977551827,'done','en hu{name}kelulydicytifaketaxs',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(19,'translate','en','direct_translator',3,-7330161541892969023,0,2827365331977551827,'done','en hu<b>tabapnyr</b>ci
nngilujltawajivnxs',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(20,'translate','en','direct_translator',5,7810282322133982092,0,2827365331977551827,'done','en humrynxlluceslxnpnfyxs',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(21,'translate','en','direct_translator',6,-120896728569545566,0,2827365331977551827,'done','en hujamsbrtalubykejihuxs',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(22,'translate','en','direct_translator',8,5029866554164401306,0,2827365331977551827,'done','en gslyglfaslcaxedegikeci',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b7ba-72ee-a8c9-48aba7301567');
INSERT INTO "results" VALUES(23,'translate','en','direct_translator',7,-1387271947116588415,0,2827365331977551827,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(24,'qa/deterministic_checks','en','deterministic_checks',1,1055297891010400934,-1037033215526684080,-6847944490620900783,'done',NULL,'[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}]','01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(25,'qa/deterministic_checks','en','deterministic_checks',2,5674986914950847476,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(26,'qa/deterministic_checks','en','deterministic_checks',3,-607867869195278686,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(27,'qa/deterministic_checks','en','deterministic_checks',5,-5255541631554130975,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(28,'qa/deterministic_checks','en','deterministic_checks',6,7676860221272735627,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(29,'qa/deterministic_checks','en','deterministic_checks',8,3698911409706560110,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(30,'qa/style_guide_critic','en','style_guide_critic',1,-3499664064975880195,-1037033215526684080,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(31,'qa/style_guide_critic','en','style_guide_critic',2,5674986914950847476,0,652827552336443664,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(32,'qa/style_guide_critic','en','style_guide_critic',3,-607867869195278686,0,652827552336443664,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(33,'qa/style_guide_critic','en','style_guide_critic',5,-5255541631554130975,0,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(34,'qa/style_guide_critic','en','style_guide_critic',6,7676860221272735627,0,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(35,'qa/style_guide_critic','en','style_guide_critic',8,3698911409706560110,0,652827552336443664,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b84f-71be-8054-a732623e000b');
INSERT INTO "results" VALUES(36,'edit/safe_repairs','en','safe_repairs',1,-4400821680947980738,-1037033215526684080,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(37,'edit/basic_editor','en','basic_editor',1,-4204878165116669091,-1037033215526684080,2957601416032926225,'done','en viximsslbuslkefyyltasufabyynlitacykeci!',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b89d-76a7-81b6-6044e34933a0');
INSERT INTO "results" VALUES(38,'edit/basic_editor','en','basic_editor',5,6036236706600681254,0,2957601416032926225,'done','en humrynxlluceslxnpnfyxs!',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b89d-76a7-81b6-6044e34933a0');
INSERT INTO "results" VALUES(39,'edit/basic_editor','en','basic_editor',6,-3889328697863307690,0,2957601416032926225,'done','en hujamsbrtalubykejihuxs!',NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab','01a2c2b2-b89d-76a7-81b6-6044e34933a0');
INSERT INTO "results" VALUES(40,'qa/deterministic_checks','en','deterministic_checks',1,4323392156688835177,-1037033215526684080,-6847944490620900783,'done',NULL,'[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}]','01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(41,'qa/deterministic_checks','en','deterministic_checks',5,5622734808387910136,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
INSERT INTO "results" VALUES(42,'qa/deterministic_checks','en','deterministic_checks',6,4094495962142121109,0,-6847944490620900783,'done',NULL,NULL,'01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL);
CREATE TABLE runs (
	run_id TEXT NOT NULL, 
	flow_run_id TEXT, 
	started_at DOUBLE NOT NULL, 
	status TEXT NOT NULL, 
	report TEXT NOT NULL, 
	PRIMARY KEY (run_id)
);
INSERT INTO "runs" VALUES('01a2c2b2-b02e-74f9-904c-d62e818d6dab',NULL,1.79856282014298105237e+09,'completed','{"run_id":"01a2c2b2-b02e-74f9-904c-d62e818d6dab","project_name":"frozen","status":"completed","needs_attention":true,"message":"Set aside and left untranslated: pier_3. Correct them, or run with --redo failed.","error":null,"started_at":"2026-12-29T16:47:00.142981Z","completed_at":"2026-12-29T16:47:02.468550Z","updated_at":"2026-12-29T16:47:02.741880Z","total_runtime_s":2.325569,"flow_run_id":null,"flow_run_url":null,"script":{"total":8,"new":8,"changed":0,"moved":0,"returned":0,"retired":0},"steps":[{"phase":"ingest","target_language":null,"status":"completed","message":"8 lines: 8 new.","started_at":"2026-12-29T16:47:00.169827Z","completed_at":"2026-12-29T16:47:01.013260Z","lines_total":0,"lines_done":0,"strategy":null,"shard_count":0,"usage":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"metrics":{"line_count":8.0,"scene_count":2.0,"route_count":1.0},"error":null,"failed_shards":[]},{"phase":"context","target_language":null,"status":"completed","message":"Lines worked on: cast_and_terms 8, glossary_curator 2, scene_summarizer 7.","started_at":"2026-12-29T16:47:01.013917Z","completed_at":"2026-12-29T16:47:01.901558Z","lines_total":9,"lines_done":9,"strategy":"auto","shard_count":2,"usage":{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4},"metrics":{"scene_summary_count":3.0,"character_count":2.0,"term_candidate_count":0.0,"glossary_term_count":3.0},"error":null,"failed_shards":[]},{"phase":"pretranslation","target_language":null,"status":"completed","message":"Lines worked on: idiom_labeler 7.","started_at":"2026-12-29T16:47:01.902410Z","completed_at":"2026-12-29T16:47:02.040190Z","lines_total":7,"lines_done":7,"strategy":"auto","shard_count":1,"usage":{"input_tokens":394,"output_tokens":4,"total_tokens":398,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"annotation_count":0.0,"annotated_line_count":0.0,"annotation_coverage":0.0,"memory_match_count":0.0},"error":null,"failed_shards":[]},{"phase":"translate","target_language":"en","status":"completed","message":"Lines worked on: direct_translator 7.","started_at":"2026-12-29T16:47:02.041199Z","completed_at":"2026-12-29T16:47:02.178351Z","lines_total":7,"lines_done":7,"strategy":"auto","shard_count":1,"usage":{"input_tokens":527,"output_tokens":53,"total_tokens":580,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"translated_line_count":7.0},"error":null,"failed_shards":[]},{"phase":"qa","target_language":"en","status":"completed","message":"Lines worked on: deterministic_checks 6, style_guide_critic 6.","started_at":"2026-12-29T16:47:02.179402Z","completed_at":"2026-12-29T16:47:02.268329Z","lines_total":6,"lines_done":6,"strategy":"auto","shard_count":1,"usage":{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"issue_count":4.0},"error":null,"failed_shards":[]},{"phase":"edit","target_language":"en","status":"completed","message":"Lines worked on: deterministic_checks 3, safe_repairs 1, basic_editor 3.","started_at":"2026-12-29T16:47:02.269767Z","completed_at":"2026-12-29T16:47:02.365513Z","lines_total":3,"lines_done":3,"strategy":"auto","shard_count":1,"usage":{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"edited_line_count":3.0,"changed_line_count":3.0},"error":null,"failed_shards":[]},{"phase":"export","target_language":"en","status":"completed","message":"8 lines in /game/out/run-01a2c2b2-b02e-74f9-904c-d62e818d6dab/en.jsonl.","started_at":"2026-12-29T16:47:02.370014Z","completed_at":"2026-12-29T16:47:02.400295Z","lines_total":0,"lines_done":0,"strategy":null,"shard_count":0,"usage":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"metrics":{"exported_line_count":8.0},"error":null,"failed_shards":[]}],"agents":[{"agent_run_id":"glossary_curator_b3cf058797784b618c21495b36cd67dd","agent_name":"glossary_curator","phase":"context","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T16:47:01.036369Z","completed_at":"2026-12-29T16:47:01.601827Z","usage":{"input_tokens":327,"output_tokens":41,"total_tokens":368,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 2 of 2 in 1 requests."},{"agent_run_id":"scene_summarizer_eadcc543706b4d489f98fd59e08ebd95","agent_name":"scene_summarizer","phase":"context","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T16:47:01.696420Z","completed_at":"2026-12-29T16:47:01.868535Z","usage":{"input_tokens":698,"output_tokens":138,"total_tokens":836,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":8,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":3},"cost_usd":null,"message":"did 7 of 7 in 8 requests."},{"agent_run_id":"idiom_labeler_eae2a1d02aa64613b2c41333e377a6dc","agent_name":"idiom_labeler","phase":"pretranslation","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T16:47:01.925016Z","completed_at":"2026-12-29T16:47:02.008554Z","usage":{"input_tokens":394,"output_tokens":4,"total_tokens":398,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 7 of 7 in 3 requests."},{"agent_run_id":"direct_translator_ecdefb12a2474930812b7e6810c704b0","agent_name":"direct_translator","phase":"translate","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T16:47:02.063395Z","completed_at":"2026-12-29T16:47:02.151338Z","usage":{"input_tokens":527,"output_tokens":53,"total_tokens":580,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 7 of 7 in 3 requests."},{"agent_run_id":"style_guide_critic_bb67c4f24c4f4225abb0903066cd5736","agent_name":"style_guide_critic","phase":"qa","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T16:47:02.216546Z","completed_at":"2026-12-29T16:47:02.252354Z","usage":{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 6 of 6 in 1 requests."},{"agent_run_id":"basic_editor_8d00d960c888451bbbed103001656628","agent_name":"basic_editor","phase":"edit","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T16:47:02.297752Z","completed_at":"2026-12-29T16:47:02.337480Z","usage":{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 3 of 3 in 1 requests."}],"languages":[{"target_language":"en","lines":8,"translated":7,"human":0,"set_aside":1,"to_do":0,"changed_this_run":6,"findings_by_severity":{"major":1},"findings_by_category":{"terminology":1},"findings_by_check":{"glossary":1},"review":{"scene_id":null,"lines":7,"approved":0,"corrected":0,"needs_review":2},"scene_review":{"total":2,"finished":0,"unfinished":[{"scene_id":"cape","lines":3,"approved":0,"corrected":0,"needs_review":1},{"scene_id":"pier","lines":4,"approved":0,"corrected":0,"needs_review":1}]},"edits_fixed":2,"edits_left":1,"edits_rejected":0,"output_path":"/game/out/run-01a2c2b2-b02e-74f9-904c-d62e818d6dab/en.jsonl","usage":{"input_tokens":1544,"output_tokens":155,"total_tokens":1699,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":5,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":3}}],"set_aside":[{"line_id":"pier_3","target_language":"en","scene_id":"pier","text":"誰も口にしてはならない合言葉があった。","reason":"simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter)."}],"warnings":[],"html_report":"/game/logs/reports/01a2c2b2-b02e-74f9-904c-d62e818d6dab.html","token_usage":{"input_tokens":2963,"output_tokens":338,"total_tokens":3301,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":17,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":8},"token_usage_by_phase":[{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4,"phase":"context","target_language":null},{"input_tokens":394,"output_tokens":4,"total_tokens":398,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"pretranslation","target_language":null},{"input_tokens":527,"output_tokens":53,"total_tokens":580,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"translate","target_language":"en"},{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"qa","target_language":"en"},{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"edit","target_language":"en"}],"token_usage_by_model":[{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4,"phase":"context","target_language":null,"model":"simulated"},{"input_tokens":394,"output_tokens":4,"total_tokens":398,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"pretranslation","target_language":null,"model":"simulated"},{"input_tokens":527,"output_tokens":53,"total_tokens":580,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"translate","target_language":"en","model":"simulated"},{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"qa","target_language":"en","model":"simulated"},{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"edit","target_language":"en","model":"simulated"}],"phase_durations_s":[{"phase":"ingest","target_language":null,"revision":1,"duration_s":0.843433},{"phase":"context","target_language":null,"revision":1,"duration_s":0.887641},{"phase":"pretranslation","target_language":null,"revision":1,"duration_s":0.13778},{"phase":"translate","target_language":"en","revision":1,"duration_s":0.137152},{"phase":"qa","target_language":"en","revision":1,"duration_s":0.088927},{"phase":"edit","target_language":"en","revision":1,"duration_s":0.095746},{"phase":"export","target_language":"en","revision":1,"duration_s":0.030281}],"total_cost_usd":null,"cost_by_phase":[{"phase":"context","cost_usd":null},{"phase":"pretranslation","cost_usd":null},{"phase":"translate","cost_usd":null},{"phase":"qa","cost_usd":null},{"phase":"edit","cost_usd":null}],"waste_ratio":0.0,"tokens_failed":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"tokens_retried":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0}}');
CREATE TABLE script_order (
	name TEXT NOT NULL, 
	line_keys TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "script_order" VALUES('current','[1, 2, 3, 4, 5, 6, 7, 8]');
CREATE TABLE translation_files (
	language TEXT NOT NULL, 
	seen TEXT NOT NULL, 
	PRIMARY KEY (language)
);
INSERT INTO "translation_files" VALUES('','{"last_row":42,"digests":{"cape.rentl.jsonl":"52e4705b1347f79d01844126","pier.rentl.jsonl":"40c9c07832e654d92dffa117"},"signatures":{"cape.rentl.jsonl":"a78cc556f057be3f52f34a50","pier.rentl.jsonl":"14a7fdd854a8e982f07e962f","_terms.rentl.jsonl":""}}');
INSERT INTO "translation_files" VALUES('en','{"last_row":42,"digests":{"_terms.rentl.jsonl":"597fc4e075beffbf0c52d579","cape.rentl.jsonl":"750cb728b476e9c0c85dfcaf","pier.rentl.jsonl":"995db1f23f7a284bdf370db2"},"signatures":{"cape.rentl.jsonl":"9a6fc4f8301dd25f2c379e42","pier.rentl.jsonl":"d81ea3d074de3cfe69f2a7b3","_terms.rentl.jsonl":""}}');
CREATE TABLE written_proposals (
	language TEXT NOT NULL, 
	term_keys TEXT NOT NULL, 
	PRIMARY KEY (language)
);
INSERT INTO "written_proposals" VALUES('en','[-2175209485480800303, -442091284027761020]');
CREATE INDEX results_by_key ON results ("key");
CREATE INDEX results_by_shelf ON results (shelf, language, id);
CREATE INDEX requests_by_run ON requests (run_id);
COMMIT;
