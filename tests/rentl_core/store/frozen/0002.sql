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
INSERT INTO "line_states" VALUES('',1,-2809687452779205077,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',2,8351097918504478765,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',3,2012685370080875141,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":-1535120509791098094}');
INSERT INTO "line_states" VALUES('',4,-8622980447457265153,'{"1":["new"]}',NULL,'to_do',NULL,0,'{}');
INSERT INTO "line_states" VALUES('',5,-1311739224676260664,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":381202877409902916}');
INSERT INTO "line_states" VALUES('',6,9221695646466851814,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":381202877409902916}');
INSERT INTO "line_states" VALUES('',7,7860784417486597573,'{"0":["set aside"],"1":["new"],"2":["set aside"]}',NULL,'to_do',NULL,0,'{"was_refused":true}');
INSERT INTO "line_states" VALUES('',8,-4294786154112160802,'{"1":["new"]}',NULL,'to_do',NULL,0,'{"summary":261904012668581894}');
INSERT INTO "line_states" VALUES('en',1,-6863400940349289700,'{}','en viximsslbuslkefyyltasufabyynlitacykeci!','edited','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',-1037033215526684080,'{"findings":[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}],"issue_count":2,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',2,-6683100953439025435,'{}','en hu{name}kelulydicytifaketaxs','model','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',0,NULL);
INSERT INTO "line_states" VALUES('en',3,-3797753883786462131,'{}','en hu<b>tabapnyr</b>ci
nngilujltawajivnxs','model','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',0,NULL);
INSERT INTO "line_states" VALUES('en',4,6408851658732492599,'{}','……！','copied',NULL,0,NULL);
INSERT INTO "line_states" VALUES('en',5,4426493595628751360,'{}','en humrynxlluceslxnpnfyxs!','edited','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',0,'{"issue_count":1,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',6,-5809679751405916882,'{}','en hujamsbrtalubykejihuxs!','edited','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',0,'{"issue_count":1,"was_flagged":true}');
INSERT INTO "line_states" VALUES('en',7,-4777534568054848755,'{"0":["set aside"]}',NULL,'set_aside',NULL,0,'{"reason":"simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).","was_refused":true}');
INSERT INTO "line_states" VALUES('en',8,1495211464223819030,'{}','en gslyglfaslcaxedegikeci','model','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',0,NULL);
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
CREATE TABLE rentl_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT rentl_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "rentl_version" VALUES('0002');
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
INSERT INTO "requests" VALUES('01a2c02e-d56c-7a33-a014-84d57d0361b5','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','glossary_curator',2,'local','simulated',0,0,NULL,3.18648699976620264351e-03,327,41,368,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d590-740f-b898-88185f24853f','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',3,'local','simulated',0,0,NULL,4.26151200008462183177e-03,250,47,297,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d591-7361-b5b5-b7660cb1f5b0','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',4,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',4.18526499970539589412e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d597-7a6b-ba8e-559ec0b39ed3','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',4,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.31088900000031571835e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d59c-7456-8df4-e1aa7ca2f340','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',2,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',3.56493399976898217573e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d59b-77c5-8343-8d9415c65684','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',2,'local','simulated',0,0,NULL,6.26181400002678856253e-03,231,47,278,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d5a7-7053-8365-62c17df955b0','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',1,'local','simulated',0,0,NULL,5.70743300022513722069e-03,217,44,261,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d5a6-7270-b4f2-cdf88cfa6f72','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.92759900003147777169e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d5b2-70fe-ac61-12aa8c715d51','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','context','','scene_summarizer',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.51778499978172476403e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d5cc-7fe3-8437-f2d7c5b0a158','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','pretranslation','','idiom_labeler',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',3.57518100008746841922e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d5cc-71c3-8339-eadd43dc68b0','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','pretranslation','','idiom_labeler',6,'local','simulated',0,0,NULL,6.94957400037310435436e-03,394,4,398,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d5d7-717b-b521-a86db92f9f10','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','pretranslation','','idiom_labeler',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',2.20839399980832240544e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d5db-7eb9-aa86-274c3bb7d636','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','pretranslation','','idiom_labeler',1,'local','simulated',0,0,NULL,5.24066900015895953401e-03,193,4,197,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d5f3-7801-b8ec-260669c7bb8f','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','translate','en','direct_translator',6,'local','simulated',0,0,NULL,6.60912100011046277359e-03,542,53,595,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d5f5-74de-911f-a01c54ee6e52','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','translate','en','direct_translator',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',6.60023800037379260174e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d608-7df1-9506-970ec5c29976','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','translate','en','direct_translator',1,'local','simulated',1,0,'HTTP 400: The prompt was blocked by the content filter. content_filter',1.69389600023350794799e-03,0,0,0,0,0,0,1,0,NULL,0,0);
INSERT INTO "requests" VALUES('01a2c02e-d626-72ee-b207-a5d94cab097a','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','qa','en','style_guide_critic',6,'local','simulated',0,0,NULL,0.00633191099996111,574,75,649,0,0,0,1,0,NULL,0,1);
INSERT INTO "requests" VALUES('01a2c02e-d642-7f16-b21b-f1af8430a559','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','edit','en','basic_editor',3,'local','simulated',0,0,NULL,4.88522300020122202113e-03,443,27,470,0,0,0,1,0,NULL,0,1);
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
INSERT INTO "results" VALUES(1,'context/glossary_curator','en','glossary_curator',-2175209485480800303,-5235342721303710488,0,689423512296335672,'done','je','{"term":{"term":"葵","language":"en","translation":"je","note":null,"is_name":false,"proposed":true},"character":null}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d56c-7a33-a014-84d57d0361b5');
INSERT INTO "results" VALUES(2,'context/glossary_curator','en','glossary_curator',-442091284027761020,6311428326503010311,0,689423512296335672,'done','va','{"term":{"term":"蓮","language":"en","translation":"va","note":null,"is_name":false,"proposed":true},"character":null}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d56c-7a33-a014-84d57d0361b5');
INSERT INTO "results" VALUES(3,'context/scene_summarizer','','scene_summarizer',1,6388789699012432239,0,-1168003945035306014,'done','The friends meet at Vugubamr and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"eab228079e7c2b12","characters":["葵","蓮"]}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d590-740f-b898-88185f24853f');
INSERT INTO "results" VALUES(4,'context/scene_summarizer','','scene_summarizer',2,-986999652060489879,0,-1168003945035306014,'done',NULL,'{"passage":"eab228079e7c2b12"}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d590-740f-b898-88185f24853f');
INSERT INTO "results" VALUES(5,'context/scene_summarizer','','scene_summarizer',3,-7330161541892969023,0,-1168003945035306014,'done',NULL,'{"passage":"eab228079e7c2b12"}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d590-740f-b898-88185f24853f');
INSERT INTO "results" VALUES(6,'context/scene_summarizer','','scene_summarizer',5,7810282322133982092,0,-1168003945035306014,'done','The friends meet at Xuprtepr and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"54a4dff4f5fc144","characters":["蓮","葵"]}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d59b-77c5-8343-8d9415c65684');
INSERT INTO "results" VALUES(7,'context/scene_summarizer','','scene_summarizer',6,-120896728569545566,0,-1168003945035306014,'done',NULL,'{"passage":"54a4dff4f5fc144"}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d59b-77c5-8343-8d9415c65684');
INSERT INTO "results" VALUES(8,'context/scene_summarizer','','scene_summarizer',8,5029866554164401306,0,-1168003945035306014,'done','The friends meet at Hnsrwuhy and talk over what happened the day before. One of them holds something back, and the mood turns from easy to uneasy.','{"passage":"3a2784fd85c3806","characters":[]}','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5a7-7053-8365-62c17df955b0');
INSERT INTO "results" VALUES(9,'context/scene_summarizer','','scene_summarizer',7,-1387271947116588415,0,-1168003945035306014,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(10,'pretranslation/idiom_labeler','','idiom_labeler',1,6388789699012432239,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(11,'pretranslation/idiom_labeler','','idiom_labeler',2,-986999652060489879,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(12,'pretranslation/idiom_labeler','','idiom_labeler',3,-7330161541892969023,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(13,'pretranslation/idiom_labeler','','idiom_labeler',5,7810282322133982092,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(14,'pretranslation/idiom_labeler','','idiom_labeler',6,-120896728569545566,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(15,'pretranslation/idiom_labeler','','idiom_labeler',8,5029866554164401306,0,333856249508790571,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5cc-71c3-8339-eadd43dc68b0');
INSERT INTO "results" VALUES(16,'pretranslation/idiom_labeler','','idiom_labeler',7,-1387271947116588415,0,333856249508790571,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(17,'translate','en','direct_translator',1,6388789699012432239,-1037033215526684080,2827365331977551827,'done','en viximsslbuslkefyyltasufabyynlitacykeci',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(18,'translate','en','direct_translator',2,-986999652060489879,0,2827365331977551827,'done','en hu{name}kelulydicytifaketaxs',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(19,'translate','en','direct_translator',3,-7330161541892969023,0,2827365331977551827,'done','en hu<b>tabapnyr</b>ci
nngilujltawajivnxs',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(20,'translate','en','direct_translator',5,7810282322133982092,0,2827365331977551827,'done','en humrynxlluceslxnpnfyxs',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(21,'translate','en','direct_translator',6,-120896728569545566,0,2827365331977551827,'done','en hujamsbrtalubykejihuxs',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(22,'translate','en','direct_translator',8,5029866554164401306,0,2827365331977551827,'done','en gslyglfaslcaxedegikeci',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d5f3-7801-b8ec-260669c7bb8f');
INSERT INTO "results" VALUES(23,'translate','en','direct_translator',7,-1387271947116588415,0,2827365331977551827,'refused','simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter).',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(24,'qa/deterministic_checks','en','deterministic_checks',1,1055297891010400934,-1037033215526684080,-6847944490620900783,'done',NULL,'[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}]','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(25,'qa/deterministic_checks','en','deterministic_checks',2,5674986914950847476,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(26,'qa/deterministic_checks','en','deterministic_checks',3,-607867869195278686,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(27,'qa/deterministic_checks','en','deterministic_checks',5,-5255541631554130975,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(28,'qa/deterministic_checks','en','deterministic_checks',6,7676860221272735627,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(29,'qa/deterministic_checks','en','deterministic_checks',8,3698911409706560110,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(30,'qa/style_guide_critic','en','style_guide_critic',1,-3499664064975880195,-1037033215526684080,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(31,'qa/style_guide_critic','en','style_guide_critic',2,5674986914950847476,0,652827552336443664,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(32,'qa/style_guide_critic','en','style_guide_critic',3,-607867869195278686,0,652827552336443664,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(33,'qa/style_guide_critic','en','style_guide_critic',5,-5255541631554130975,0,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(34,'qa/style_guide_critic','en','style_guide_critic',6,7676860221272735627,0,652827552336443664,'done',NULL,'[{"check":"style_guide_critic","category":"style","severity":"major","message":"The line is flatter than its source.","suggestion":null,"metadata":{"rule_violated":"tone"}}]','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(35,'qa/style_guide_critic','en','style_guide_critic',8,3698911409706560110,0,652827552336443664,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d626-72ee-b207-a5d94cab097a');
INSERT INTO "results" VALUES(36,'edit/safe_repairs','en','safe_repairs',1,-4400821680947980738,-1037033215526684080,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(37,'edit/basic_editor','en','basic_editor',1,-4204878165116669091,-1037033215526684080,2957601416032926225,'done','en viximsslbuslkefyyltasufabyynlitacykeci!',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d642-7f16-b21b-f1af8430a559');
INSERT INTO "results" VALUES(38,'edit/basic_editor','en','basic_editor',5,6036236706600681254,0,2957601416032926225,'done','en humrynxlluceslxnpnfyxs!',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d642-7f16-b21b-f1af8430a559');
INSERT INTO "results" VALUES(39,'edit/basic_editor','en','basic_editor',6,-3889328697863307690,0,2957601416032926225,'done','en hujamsbrtalubykejihuxs!',NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1','01a2c02e-d642-7f16-b21b-f1af8430a559');
INSERT INTO "results" VALUES(40,'qa/deterministic_checks','en','deterministic_checks',1,4323392156688835177,-1037033215526684080,-6847944490620900783,'done',NULL,'[{"check":"glossary","category":"terminology","severity":"major","message":"The term 灯台 should be \"lighthouse\".","suggestion":"Use \"lighthouse\", inflected as the sentence needs.","metadata":{"term":"灯台"}}]','01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(41,'qa/deterministic_checks','en','deterministic_checks',5,5622734808387910136,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
INSERT INTO "results" VALUES(42,'qa/deterministic_checks','en','deterministic_checks',6,4094495962142121109,0,-6847944490620900783,'done',NULL,NULL,'01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL);
CREATE TABLE runs (
	run_id TEXT NOT NULL, 
	flow_run_id TEXT, 
	started_at DOUBLE NOT NULL, 
	status TEXT NOT NULL, 
	report TEXT NOT NULL, 
	PRIMARY KEY (run_id)
);
INSERT INTO "runs" VALUES('01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1',NULL,1.79852062382906699184e+09,'completed','{"run_id":"01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1","project_name":"frozen","status":"completed","needs_attention":true,"message":"Set aside and left untranslated: pier_3. Correct them, or run with --redo failed.","error":null,"started_at":"2026-12-29T05:03:43.829067Z","completed_at":"2026-12-29T05:03:44.775258Z","updated_at":"2026-12-29T05:03:44.891054Z","total_runtime_s":0.946191,"flow_run_id":null,"flow_run_url":null,"script":{"total":8,"new":8,"changed":0,"moved":0,"returned":0,"retired":0},"steps":[{"phase":"ingest","target_language":null,"status":"completed","message":"8 lines: 8 new.","started_at":"2026-12-29T05:03:43.836344Z","completed_at":"2026-12-29T05:03:44.211713Z","lines_total":0,"lines_done":0,"strategy":null,"shard_count":0,"usage":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"metrics":{"line_count":8.0,"scene_count":2.0,"route_count":1.0},"error":null,"failed_shards":[]},{"phase":"context","target_language":null,"status":"completed","message":"Lines worked on: cast_and_terms 8, glossary_curator 2, scene_summarizer 7.","started_at":"2026-12-29T05:03:44.212140Z","completed_at":"2026-12-29T05:03:44.579984Z","lines_total":9,"lines_done":9,"strategy":"auto","shard_count":2,"usage":{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4},"metrics":{"scene_summary_count":3.0,"character_count":2.0,"term_candidate_count":0.0,"glossary_term_count":3.0},"error":null,"failed_shards":[]},{"phase":"pretranslation","target_language":null,"status":"completed","message":"Lines worked on: idiom_labeler 7.","started_at":"2026-12-29T05:03:44.580454Z","completed_at":"2026-12-29T05:03:44.619283Z","lines_total":7,"lines_done":7,"strategy":"auto","shard_count":1,"usage":{"input_tokens":587,"output_tokens":8,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":4,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":2},"metrics":{"annotation_count":0.0,"annotated_line_count":0.0,"annotation_coverage":0.0,"memory_match_count":0.0},"error":null,"failed_shards":[]},{"phase":"translate","target_language":"en","status":"completed","message":"Lines worked on: direct_translator 7.","started_at":"2026-12-29T05:03:44.619794Z","completed_at":"2026-12-29T05:03:44.662660Z","lines_total":7,"lines_done":7,"strategy":"auto","shard_count":1,"usage":{"input_tokens":542,"output_tokens":53,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"translated_line_count":7.0},"error":null,"failed_shards":[]},{"phase":"qa","target_language":"en","status":"completed","message":"Lines worked on: deterministic_checks 6, style_guide_critic 6.","started_at":"2026-12-29T05:03:44.663174Z","completed_at":"2026-12-29T05:03:44.697080Z","lines_total":6,"lines_done":6,"strategy":"auto","shard_count":1,"usage":{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"issue_count":4.0},"error":null,"failed_shards":[]},{"phase":"edit","target_language":"en","status":"completed","message":"Lines worked on: deterministic_checks 3, safe_repairs 1, basic_editor 3.","started_at":"2026-12-29T05:03:44.697745Z","completed_at":"2026-12-29T05:03:44.732227Z","lines_total":3,"lines_done":3,"strategy":"auto","shard_count":1,"usage":{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"metrics":{"edited_line_count":3.0,"changed_line_count":3.0},"error":null,"failed_shards":[]},{"phase":"export","target_language":"en","status":"completed","message":"8 lines in /game/out/run-01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1/en.jsonl.","started_at":"2026-12-29T05:03:44.733363Z","completed_at":"2026-12-29T05:03:44.744064Z","lines_total":0,"lines_done":0,"strategy":null,"shard_count":0,"usage":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"metrics":{"exported_line_count":8.0},"error":null,"failed_shards":[]}],"agents":[{"agent_run_id":"glossary_curator_c34c34761ba04bc58134a099f7afc67e","agent_name":"glossary_curator","phase":"context","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.221773Z","completed_at":"2026-12-29T05:03:44.502575Z","usage":{"input_tokens":327,"output_tokens":41,"total_tokens":368,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 2 of 2 in 1 requests."},{"agent_run_id":"scene_summarizer_cf7802f3447e420abcfe7a7caf28b97f","agent_name":"scene_summarizer","phase":"context","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.527095Z","completed_at":"2026-12-29T05:03:44.575729Z","usage":{"input_tokens":698,"output_tokens":138,"total_tokens":836,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":8,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":3},"cost_usd":null,"message":"did 7 of 7 in 8 requests."},{"agent_run_id":"idiom_labeler_625ab4e16cd84af587ee1f4b2d6e5439","agent_name":"idiom_labeler","phase":"pretranslation","target_language":null,"status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.584967Z","completed_at":"2026-12-29T05:03:44.612749Z","usage":{"input_tokens":587,"output_tokens":8,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":4,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":2},"cost_usd":null,"message":"did 7 of 7 in 4 requests."},{"agent_run_id":"direct_translator_eb9c4573f728448585b22c6e3b9061f4","agent_name":"direct_translator","phase":"translate","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.625939Z","completed_at":"2026-12-29T05:03:44.652637Z","usage":{"input_tokens":542,"output_tokens":53,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 7 of 7 in 3 requests."},{"agent_run_id":"style_guide_critic_d32f0c0fdccb4d44a6a1cc4de903311c","agent_name":"style_guide_critic","phase":"qa","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.676806Z","completed_at":"2026-12-29T05:03:44.689699Z","usage":{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 6 of 6 in 1 requests."},{"agent_run_id":"basic_editor_123be6ab70d8437da3bd598e2b28c193","agent_name":"basic_editor","phase":"edit","target_language":"en","status":"completed","attempt":1,"started_at":"2026-12-29T05:03:44.705874Z","completed_at":"2026-12-29T05:03:44.719754Z","usage":{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1},"cost_usd":null,"message":"did 3 of 3 in 1 requests."}],"languages":[{"target_language":"en","lines":8,"translated":7,"human":0,"set_aside":1,"to_do":0,"changed_this_run":6,"findings_by_severity":{"major":1},"findings_by_category":{"terminology":1},"findings_by_check":{"glossary":1},"review":{"scene_id":null,"lines":7,"approved":0,"corrected":0,"needs_review":2},"scene_review":{"total":2,"finished":0,"unfinished":[{"scene_id":"cape","lines":3,"approved":0,"corrected":0,"needs_review":1},{"scene_id":"pier","lines":4,"approved":0,"corrected":0,"needs_review":1}]},"edits_fixed":2,"edits_left":1,"edits_rejected":0,"output_path":"/game/out/run-01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1/en.jsonl","usage":{"input_tokens":1559,"output_tokens":155,"total_tokens":1714,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":5,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":3}}],"set_aside":[{"line_id":"pier_3","target_language":"en","scene_id":"pier","text":"誰も口にしてはならない合言葉があった。","reason":"simulated refused (HTTP 400: The prompt was blocked by the content filter. content_filter)."}],"warnings":[],"html_report":"/game/logs/reports/01a2c02e-d2d4-77be-a4e9-5b7e4d1e00b1.html","token_usage":{"input_tokens":3171,"output_tokens":342,"total_tokens":3513,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":18,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":9},"token_usage_by_phase":[{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4,"phase":"context","target_language":null},{"input_tokens":587,"output_tokens":8,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":4,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":2,"phase":"pretranslation","target_language":null},{"input_tokens":542,"output_tokens":53,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"translate","target_language":"en"},{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"qa","target_language":"en"},{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"edit","target_language":"en"}],"token_usage_by_model":[{"input_tokens":1025,"output_tokens":179,"total_tokens":1204,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":4,"phase":"context","target_language":null,"model":"simulated"},{"input_tokens":587,"output_tokens":8,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":4,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":2,"phase":"pretranslation","target_language":null,"model":"simulated"},{"input_tokens":542,"output_tokens":53,"total_tokens":595,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":3,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"translate","target_language":"en","model":"simulated"},{"input_tokens":574,"output_tokens":75,"total_tokens":649,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"qa","target_language":"en","model":"simulated"},{"input_tokens":443,"output_tokens":27,"total_tokens":470,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":1,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":1,"phase":"edit","target_language":"en","model":"simulated"}],"phase_durations_s":[{"phase":"ingest","target_language":null,"revision":1,"duration_s":0.375369},{"phase":"context","target_language":null,"revision":1,"duration_s":0.367844},{"phase":"pretranslation","target_language":null,"revision":1,"duration_s":0.038829},{"phase":"translate","target_language":"en","revision":1,"duration_s":0.042866},{"phase":"qa","target_language":"en","revision":1,"duration_s":0.033906},{"phase":"edit","target_language":"en","revision":1,"duration_s":0.034482},{"phase":"export","target_language":"en","revision":1,"duration_s":0.010701}],"total_cost_usd":null,"cost_by_phase":[{"phase":"context","cost_usd":null},{"phase":"pretranslation","cost_usd":null},{"phase":"translate","cost_usd":null},{"phase":"qa","cost_usd":null},{"phase":"edit","cost_usd":null}],"waste_ratio":0.0,"tokens_failed":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":9,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0},"tokens_retried":{"input_tokens":0,"output_tokens":0,"total_tokens":0,"cache_read_tokens":0,"cache_write_tokens":0,"reasoning_tokens":0,"request_count":0,"tool_calls":0,"cost_usd":null,"unknown_usage_requests":0,"unknown_cost_requests":0}}');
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
CREATE INDEX results_by_shelf ON results (shelf, language, id);
CREATE INDEX results_by_key ON results ("key");
CREATE INDEX requests_by_run ON requests (run_id);
COMMIT;
