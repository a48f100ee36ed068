/* What poolscope takes from the tables. Where JDKs differ, every known name is listed. */
#pragma once

// clang-format off
/* Our name, its width if the type has none, whether every JVM must have it, and its names. */
#define VM_FIELDS(F)                                                                               \
    F(release, 8, true, "Abstract_VM_Version::_s_vm_release")                                      \
    F(description, 8, false, "Abstract_VM_Version::_s_internal_vm_info_string")                    \
    F(flags, 8, true, "JVMFlag::flags|Flag::flags")                                                \
    F(flag_count, 8, true, "JVMFlag::numFlags|Flag::numFlags")                                     \
    F(flag_name, 8, true, "JVMFlag::_name|Flag::_name")                                            \
    F(flag_value, 8, true, "JVMFlag::_addr|Flag::_addr")                                           \
    F(first_thread, 8, false, "Threads::_thread_list")                                             \
    F(next_thread, 8, false, "JavaThread::_next")                                                  \
    F(thread_count, 4, false, "Threads::_number_of_threads")                                       \
    F(thread_list, 8, false, "ThreadsSMRSupport::_java_thread_list")                               \
    F(list_length, 4, false, "ThreadsList::_length")                                               \
    F(list_threads, 8, false, "ThreadsList::_threads")                                             \
    F(thread_object, 8, true, "JavaThread::_threadObj")                                            \
    F(mounted_object, 8, false, "JavaThread::_vthread")                                            \
    F(thread_state, 4, true, "JavaThread::_thread_state")                                          \
    F(anchor, 8, true, "JavaThread::_anchor")                                                      \
    F(stack_base, 8, true, "JavaThread::_stack_base|Thread::_stack_base")                          \
    F(stack_size, 8, true, "JavaThread::_stack_size|Thread::_stack_size")                          \
    F(os_thread, 8, true, "JavaThread::_osthread|Thread::_osthread")                               \
    F(os_thread_id, 4, true, "OSThread::_thread_id")                                               \
    F(pending_monitor, 8, true,                                                                    \
      "JavaThread::_current_pending_monitor|Thread::_current_pending_monitor")                     \
    F(waiting_monitor, 8, true,                                                                    \
      "JavaThread::_current_waiting_monitor|Thread::_current_waiting_monitor")                     \
    F(monitor_owner_id, 8, false, "JavaThread::_monitor_owner_id")                                 \
    F(lock_stack, 8, false, "JavaThread::_lock_stack")                                             \
    F(lock_stack_top, 4, false, "LockStack::_top")                                                 \
    F(lock_stack_base, 8, false, "LockStack::_base[0]")                                            \
    F(monitor_object, 8, true, "ObjectMonitor::_object")                                           \
    F(monitor_owner, 8, true, "ObjectMonitor::_owner")                                             \
    F(monitor_stack_locker, 8, false, "ObjectMonitor::_stack_locker")                              \
    F(anchor_sp, 8, true, "JavaFrameAnchor::_last_Java_sp")                                        \
    F(anchor_pc, 8, true, "JavaFrameAnchor::_last_Java_pc")                                        \
    F(anchor_fp, 8, true, "JavaFrameAnchor::_last_Java_fp")                                        \
    F(wrapper_anchor, 8, true, "JavaCallWrapper::_anchor")                                         \
    F(upcall_data, 4, false, "UpcallStub::_frame_data_offset")                                     \
    F(upcall_anchor, 8, false, "UpcallStub::FrameData::jfa")                                       \
    F(call_stub_return, 8, true, "StubRoutines::_call_stub_return_address")                        \
    F(interpreter, 8, true, "AbstractInterpreter::_code")                                          \
    F(stubs_start, 8, true, "StubQueue::_stub_buffer")                                             \
    F(stubs_length, 4, true, "StubQueue::_buffer_limit")                                           \
    F(only_code_heap, 8, false, "CodeCache::_heap")                                                \
    F(code_heaps, 8, false, "CodeCache::_heaps")                                                   \
    F(growable_length, 4, true, "GrowableArrayBase::_len|GenericGrowableArray::_len")              \
    F(growable_data, 8, true, "GrowableArray<int>::_data")                                         \
    F(code_space, 8, true, "CodeHeap::_memory")                                                    \
    F(code_segments, 8, true, "CodeHeap::_segmap")                                                 \
    F(code_segment_shift, 4, true, "CodeHeap::_log2_segment_size")                                 \
    F(space_low, 8, true, "VirtualSpace::_low")                                                    \
    F(space_end, 8, true, "VirtualSpace::_high_boundary")                                          \
    F(blob_name, 8, true, "CodeBlob::_name")                                                       \
    F(blob_kind, 1, false, "CodeBlob::_kind")                                                      \
    F(blob_frame_words, 4, true, "CodeBlob::_frame_size")                                          \
    F(blob_frame_complete, 4, true, "CodeBlob::_frame_complete_offset")                            \
    F(blob_code_begin, 8, false, "CodeBlob::_code_begin")                                          \
    F(blob_code_offset, 4, false, "CodeBlob::_code_offset")                                        \
    F(blob_data_offset, 4, true, "CodeBlob::_data_offset")                                         \
    F(blob_mutable_data, 8, false, "CodeBlob::_mutable_data")                                      \
    F(blob_relocation_size, 4, false, "CodeBlob::_relocation_size")                                \
    F(code_method, 8, true, "nmethod::_method|CompiledMethod::_method")                            \
    F(code_immutable_data, 8, false, "nmethod::_immutable_data")                                   \
    F(code_pcs_offset, 4, true, "nmethod::_scopes_pcs_offset")                                     \
    F(code_dependencies_offset, 4, false, "nmethod::_dependencies_offset")                         \
    F(code_scopes_begin, 8, false, "CompiledMethod::_scopes_data_begin")                           \
    F(code_scopes_offset, 4, false, "nmethod::_scopes_data_offset")                                \
    F(code_metadata_offset, 4, false, "nmethod::_metadata_offset")                                 \
    F(code_oops_offset, 4, false, "nmethod::_oops_offset")                                         \
    F(code_deopt_begin, 8, false, "CompiledMethod::_deopt_handler_begin")                          \
    F(code_deopt_mh_begin, 8, false, "CompiledMethod::_deopt_mh_handler_begin")                    \
    F(code_deopt_offset, 4, false, "nmethod::_deopt_handler_offset|nmethod::_deoptimize_offset")   \
    F(code_deopt_mh_offset, 4, false,                                                              \
      "nmethod::_deopt_mh_handler_offset|nmethod::_deoptimize_mh_offset")                          \
    F(code_original_pc, 4, true, "nmethod::_orig_pc_offset")                                       \
    F(pc_offset, 4, true, "PcDesc::_pc_offset")                                                    \
    F(pc_scope, 4, true, "PcDesc::_scope_decode_offset")                                           \
    F(method_body, 8, true, "Method::_constMethod")                                                \
    F(method_access, 2, true, "Method::_access_flags")                                             \
    F(body_constants, 8, true, "ConstMethod::_constants")                                          \
    F(body_flags, 2, true, "ConstMethod::_flags._flags|ConstMethod::_flags")                       \
    F(body_code_size, 2, true, "ConstMethod::_code_size")                                          \
    F(body_max_locals, 2, true, "ConstMethod::_max_locals")                                        \
    F(body_name, 2, true, "ConstMethod::_name_index")                                              \
    F(body_number, 2, true, "ConstMethod::_method_idnum")                                          \
    F(constants_holder, 8, true, "ConstantPool::_pool_holder")                                     \
    F(constants_source_file, 2, false, "ConstantPool::_source_file_name_index")                    \
    F(symbol_length, 2, true, "Symbol::_length")                                                   \
    F(symbol_body, 1, true, "Symbol::_body")                                                       \
    F(vm_symbols, 8, false, "Symbol::_vm_symbols[0]")                                              \
    F(object_class, 8, true,                                                                       \
      "vmClasses::_klasses[static_cast<int>(vmClassID::Object_klass_knum)]|"                       \
      "SystemDictionary::_well_known_klasses[SystemDictionary::Object_klass_knum]")                \
    F(thread_class, 8, false,                                                                      \
      "vmClasses::_klasses[static_cast<int>(vmClassID::Thread_klass_knum)]")                       \
    F(class_name, 8, true, "Klass::_name")                                                         \
    F(class_super, 8, true, "Klass::_super")                                                       \
    F(class_root, 8, true, "Klass::_primary_supers[0]")                                            \
    F(class_child, 8, true, "Klass::_subklass")                                                    \
    F(class_sibling, 8, true, "Klass::_next_sibling")                                              \
    F(class_layout, 4, true, "Klass::_layout_helper")                                              \
    F(class_mirror, 8, true, "Klass::_java_mirror")                                                \
    F(class_loader_data, 8, false, "Klass::_class_loader_data")                                    \
    F(class_constants, 8, true, "InstanceKlass::_constants")                                       \
    F(class_methods, 8, true, "InstanceKlass::_methods")                                           \
    F(class_source_file, 2, false, "InstanceKlass::_source_file_name_index")                       \
    F(class_fields, 8, false, "InstanceKlass::_fields")                                            \
    F(class_field_count, 2, false, "InstanceKlass::_java_fields_count")                            \
    F(class_field_stream, 8, false, "InstanceKlass::_fieldinfo_stream")                            \
    F(class_state, 1, true, "InstanceKlass::_init_state")                                          \
    F(class_initialiser, 8, true, "InstanceKlass::_init_thread")                                   \
    F(mirror_class_offset, 4, true, "java_lang_Class::_klass_offset")                              \
    F(mirror_statics_offset, 4, false, "java_lang_Class::_static_oop_field_count_offset")          \
    F(heap, 8, true, "Universe::_collectedHeap")                                                   \
    F(heap_reserved, 8, false, "CollectedHeap::_reserved")                                         \
    F(heap_collections, 4, false, "CollectedHeap::_total_collections")                             \
    F(heap_collecting, 1, false, "CollectedHeap::_is_stw_gc_active|CollectedHeap::_is_gc_active")  \
    F(oop_base, 8, false,                                                                          \
      "CompressedOops::_base|CompressedOops::_narrow_oop._base|Universe::_narrow_oop._base")       \
    F(oop_shift, 4, false,                                                                         \
      "CompressedOops::_shift|CompressedOops::_narrow_oop._shift|Universe::_narrow_oop._shift")    \
    F(class_base, 8, false,                                                                        \
      "CompressedKlassPointers::_base|CompressedKlassPointers::_narrow_klass._base|"               \
      "Universe::_narrow_klass._base")                                                             \
    F(class_shift, 4, false,                                                                       \
      "CompressedKlassPointers::_shift|CompressedKlassPointers::_narrow_klass._shift|"             \
      "Universe::_narrow_klass._shift")                                                            \
    F(counters, 8, false, "PerfMemory::_prologue")                                                 \
    F(counters_first, 4, false, "PerfDataPrologue::entry_offset")                                  \
    F(counters_count, 4, false, "PerfDataPrologue::num_entries")                                   \
    F(counter_length, 4, false, "PerfDataEntry::entry_length")                                     \
    F(counter_name, 4, false, "PerfDataEntry::name_offset")                                        \
    F(counter_data, 4, false, "PerfDataEntry::data_offset")

/* Our name, its value if the tables lack it (REQUIRED if they must not), and its names. */
#define VM_CONSTANTS(C)                                                                            \
    C(flag_bytes, REQUIRED, "sizeof JVMFlag|sizeof Flag")                                          \
    C(block_bytes, REQUIRED, "sizeof HeapBlock")                                                   \
    C(pc_bytes, REQUIRED, "sizeof PcDesc")                                                         \
    C(body_bytes, REQUIRED, "sizeof ConstMethod")                                                  \
    C(constants_bytes, REQUIRED, "sizeof ConstantPool")                                            \
    C(in_java, REQUIRED, "_thread_in_Java")                                                        \
    C(in_native, REQUIRED, "_thread_in_native")                                                    \
    C(being_initialised, REQUIRED, "InstanceKlass::being_initialized")                             \
    C(being_linked, 0, "InstanceKlass::being_linked")                                              \
    C(blocked_in_vm, -1, "_thread_blocked")                                                        \
    C(thread_bytes, 0, "sizeof JavaThread")                                                        \
    C(location_oop, REQUIRED, "Location::oop")                                                     \
    C(location_narrow_oop, REQUIRED, "Location::narrowoop")                                        \
    C(wrapper_slot, REQUIRED, "frame::entry_frame_call_wrapper_offset")                            \
    C(nmethod_kind, 0, "CodeBlobKind::Nmethod")                                                    \
    C(upcall_kind, 0, "CodeBlobKind::Upcall")                                                      \
    C(header_class_shift, 0, "markWord::klass_shift")
// clang-format on
